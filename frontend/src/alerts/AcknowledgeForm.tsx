import { acknowledge } from "../api/alerting";
import { TextField } from "../forms/fields";
import { Form } from "../forms/Form";
import { useDraft } from "../forms/useDraft";

export function AcknowledgeForm({ id, ...closing }: { id: number; onDone: () => void; onCancel: () => void }) {
  const [{ comment }, bind] = useDraft({ comment: "" });
  return (
    <Form class="sunken" label="Acknowledge" action="Acknowledge" send={() => acknowledge(id, comment)} {...closing}>
      <TextField {...bind("comment")} label="Comment" placeholder="Optional: what you are doing about it" />
    </Form>
  );
}
