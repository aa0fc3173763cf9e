import { allow, deny, type Rule } from '../rule.ts';

export const halted: Rule = {
  name: 'halted',
  decide: ({ halt }) =>
    halt ? deny(`This session is halted, and only the user can resume it. ${halt.reason}`) : allow(),
};
