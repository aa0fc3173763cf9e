/** The mark of assets/icon.svg, in the colour of the text. */
export const Logo = () => (
  <svg className="logo" viewBox="0 0 24 24" aria-hidden="true">
    <path d="M3 3h4v3h3V3h4v3h3V3h4v18h-5.5v-6.5a3.5 3.5 0 0 0-7 0V21H3z" />
  </svg>
);
