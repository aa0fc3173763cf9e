/** Each entry is one or more whole segments of a path, anywhere in it. `*` stays within a segment. */
const CREDENTIALS = `
  .ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .mozilla .thunderbird
  .config/gcloud .config/gh .config/rclone .config/op .config/google-chrome .config/chromium
  .local/share/keyrings library/keychains microsoft/credentials microsoft/protect
  .env .env.* .env-* *.env .envrc .netrc _netrc .npmrc .yarnrc.yml .pypirc .pgpass pgpass.conf .pg_service.conf
  .my.cnf .mylogin.cnf .htpasswd .git-credentials .git/config .vault-token .s3cfg .boto .databrickscfg .dockercfg
  .m2/settings.xml .cargo/credentials* .gem/credentials .terraformrc *.tfstate *.tfstate.backup .*_history
  credentials.json credentials.tfrc.json client_secret*.json secrets.json secrets.yml secrets.yaml secrets.toml
  id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key etc/shadow* etc/gshadow*
  *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab *.kdbx *.keychain *.keychain-db`;

/** Made to be shared, though they look like the above. */
const PUBLIC = /\/(\.env\.(example|sample|template|dist)|id_[^/]*\.pub)\/$/;

const RUN_LATER = `
  *.git .hg .svn .husky .githooks .gitconfig .config/git .gitmodules .pre-commit-config.yaml lefthook.yml
  .profile .bashrc .bashrc.d .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin
  .zlogout .oh-my-zsh .kshrc .cshrc .tcshrc .login .logout .config/fish *profile.ps1 .pam_environment
  .xinitrc .xprofile .xsession .xsessionrc .config/autostart .config/environment.d .config/systemd
  .local/bin .local/share/systemd *.desktop launchagents launchdaemons programs/startup *.lnk
  crontab crontabs cron.d cron.hourly cron.daily cron.weekly cron.monthly etc/profile etc/profile.d etc/bash.bashrc
  etc/init.d etc/rc.local etc/systemd etc/ld.so.* etc/sudoers*
  .vimrc .vim .config/nvim .emacs .emacs.d .tmux.conf .gdbinit .psqlrc .sqliterc .rprofile .ipython xlstart
  .vscode .idea .devcontainer .mcp.json .cursor/mcp.json .claude/settings*.json claude_desktop_config.json
  .github/workflows .gitlab-ci.yml .circleci node_modules site-packages sitecustomize.py usercustomize.py`;

function matcher(list: string): RegExp {
  const patterns = list.trim().replaceAll('.', '\\.').replaceAll('*', '[^/]*').split(/\s+/);
  return new RegExp(`/(${patterns.join('|')})/`);
}
const credentials = matcher(CREDENTIALS);
const runLater = matcher(RUN_LATER);

/**
 * One spelling for all that some file system takes for the same path: letter case, Unicode form, invisible characters
 * and trailing dots or spaces. It starts and ends with `/`.
 */
export function folded(path: string): string {
  const plain = path
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .toUpperCase()
    .toLowerCase();
  const segments = plain.split(/[\\/]/).filter(Boolean);
  return ['', ...segments.map((segment) => segment.replace(/(?<=[^. ])[. ]+$/, '')), ''].join('/');
}

export const namesCredential = (path: string): boolean => credentials.test(folded(path).replace(PUBLIC, '/'));

export const runsCodeLater = (path: string): boolean => runLater.test(folded(path));

/** A key under any name: PEM, also as a JSON string, PuTTY or age. A template with `...` for a body is not one. */
export const holdsPrivateKey = (text: string): boolean =>
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY( BLOCK)?-----(\r?\n|\\r|\\n){1,4}[ \t]*[\w+/]|^PuTTY-User-Key-File-|^AGE-SECRET-KEY-1/m.test(
    text,
  );
