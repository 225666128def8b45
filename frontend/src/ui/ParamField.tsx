import { useEffect, useRef } from "preact/hooks";

import { setParams, useLocation } from "../routing/location";
import { useUniqueId } from "./useUniqueId";

interface Props {
  name: string;
  label: string;
  placeholder: string;
  suggestions?: readonly string[];
}

/** A text field for one parameter of the address. It applies on Enter, on leaving it, and on picking a suggestion. */
export function ParamField({ name, label, placeholder, suggestions = [] }: Props) {
  const value = useLocation().searchParams.get(name) ?? "";
  const list = useUniqueId();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  const apply = ({ value }: HTMLInputElement) => setParams({ [name]: value.trim() });
  return (
    <label class="param-field">
      {label}
      <input
        ref={input}
        placeholder={placeholder}
        list={list}
        spellcheck={false}
        autocomplete="off"
        onInput={(event) => event.inputType === "insertReplacementText" && apply(event.currentTarget)}
        onKeyDown={(event) => event.key === "Enter" && apply(event.currentTarget)}
        onBlur={(event) => event.currentTarget.value.trim() !== value && apply(event.currentTarget)}
      />
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </label>
  );
}
