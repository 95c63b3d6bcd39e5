// The only file that knows @vscode/webview-ui-toolkit, which is no longer maintained.
import { provideVSCodeDesignSystem, vsCodeButton, vsCodeCheckbox } from '@vscode/webview-ui-toolkit';
import { type ComponentChildren, h } from 'preact';

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeCheckbox());

interface ButtonProps {
  children: ComponentChildren;
  onClick: (event: MouseEvent) => void;
  secondary?: boolean;
  disabled?: boolean;
}

export function Button({ children, onClick, secondary = false, disabled = false }: ButtonProps): ComponentChildren {
  const click = (event: MouseEvent): void => {
    if (!disabled) onClick(event);
  };
  return h('vscode-button', { appearance: secondary ? 'secondary' : 'primary', disabled, onClick: click }, children);
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): ComponentChildren {
  // The element also reports a change that was made through its property.
  const change = ({ target }: Event): void => {
    if ((target as HTMLInputElement).checked !== checked) onChange(!checked);
  };
  return h('vscode-checkbox', { checked, onChange: change }, label);
}
