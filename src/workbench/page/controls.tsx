import type { ComponentChildren } from 'preact';

const ICONS = {
  logo: 'M2.5 4h11M5 8h6M7 12h2',
  play: 'M5 3.2v9.6L12.6 8z',
  stop: 'M4.5 4.5h7v7h-7z',
  download: 'M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10',
  close: 'm4.5 4.5 7 7m0-7-7 7',
  file: 'M4 2h5l3 3v9H4zM9 2v3h3',
  paste: 'M5.5 5 2.5 8l3 3m5-6 3 3-3 3',
  theme: 'M13.2 9.6A5.5 5.5 0 0 1 6.4 2.8a5.5 5.5 0 1 0 6.8 6.8z',
  pointer: 'M3.5 2.5 12.8 7 8.6 8.6 7 12.8z',
  alert: 'M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zm0-9v3.5M8 11v.01',
  check: 'm3.5 8.5 3 3 6-7',
  search: 'M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zm3.3-1.2 3.2 3.2',
  undo: 'M5.5 3 2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7',
  redo: 'm10.5 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9',
  folder: 'M2 4h4.5L8 5.5h6v7H2z',
  bin: 'M3 4.5h10M6.5 4.5v-2h3v2m2.5 0-.6 9H4.6L4 4.5',
  table: 'M2.5 3.5h11v9h-11zm0 3h11m-7-3v9',
};
export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  onClick?(): unknown;
  kind?: 'primary' | 'quiet' | 'plain';
  icon?: IconName;
  /** The tooltip, and the name of a button that has only an icon. */
  title?: string;
  disabled?: boolean;
  /** Each of several quick clicks counts. */
  repeats?: boolean;
  children?: ComponentChildren;
}

/** Without `onClick`, it submits its form. */
export function Button({ onClick, kind = 'plain', icon, title, disabled, repeats, children }: ButtonProps) {
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${kind}`}
      title={title}
      aria-label={children ? undefined : title}
      disabled={disabled}
      // The second half of a double click would undo the first, or hit the button that has taken its place.
      onClick={(event) => (repeats || event.detail < 2 ? onClick?.() : event.preventDefault())}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface SwitchProps<Value> {
  label: string;
  options: [value: Value, label: string, title?: string][];
  value: Value;
  onChange(value: Value): void;
}

export function Switch<Value extends string>({ label, options, value, onChange }: SwitchProps<Value>) {
  return (
    <fieldset class="switch" aria-label={label}>
      {options.map(([option, text, title]) => (
        <button
          key={option}
          type="button"
          title={title}
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Empty({ icon, title, children }: { icon?: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      {icon ? <Icon name={icon} /> : <span class="spinner" />}
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

/** A form's handler that is given the text of its field `value`, and all its fields. */
export const submitted = (action: (value: string, all: Record<string, string>) => unknown) => (event: SubmitEvent) => {
  event.preventDefault();
  const all = Object.fromEntries(new FormData(event.target as HTMLFormElement)) as Record<string, string>;
  action(all.value, all);
};

/** In OKLCH, where one lightness looks alike for all of them. */
export const HUES = [255, 55, 315, 145, 15, 210, 100];

/** A column has one colour, in the results and on the page. */
export const hueOf = (column: number) => HUES[column % HUES.length];
