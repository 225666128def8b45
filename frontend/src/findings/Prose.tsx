/** A finding's text. A line never breaks inside a CPU range or a time, since half of one reads as another number. */
export function Prose({ text }: { text: string }) {
  const parts = text.split(/(\d+(?:-\d+){1,2})/);
  return (
    <>
      {parts.map((part, index) =>
        index % 2 ? (
          <span key={index} class="unbroken">
            {part}
          </span>
        ) : (
          part
        ),
      )}
    </>
  );
}
