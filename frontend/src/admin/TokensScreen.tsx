import { useState } from "preact/hooks";

import { createToken, listTokens, type NewToken, revokeToken, type Token } from "../api/access";
import { Listed } from "../api/Listed";
import { usePolled } from "../api/useAnswerAt";
import { Action } from "../forms/Action";
import { EditButton, Editing, type EditorProps } from "../forms/editing";
import { ChoiceField, TextField } from "../forms/fields";
import { Form } from "../forms/Form";
import { useDraft } from "../forms/useDraft";
import { When } from "../time/Moment";
import { NewSecrets, type Secret } from "../ui/NewSecrets";
import { Records } from "../ui/Records";
import { AdminSection, REFRESH_MS } from "./AdminSection";
import { describeNamespaces, RightsFields, rightsFrom } from "./RightsFields";

const EXPIRIES = { "1d": "1 day", "7d": "7 days", "30d": "30 days", "90d": "90 days", "365d": "1 year", "": "never" };

export function TokensScreen() {
  const answer = usePolled(listTokens, REFRESH_MS);
  const [fresh, setFresh] = useState<Secret[]>([]);
  return (
    <AdminSection aside={<EditButton id="new">New token</EditButton>}>
      <NewSecrets secrets={fresh} onChange={setFresh} />
      <Listed what="the tokens" answer={answer}>
        {(tokens) => (
          <>
            <Editing<Token> items={[]} onChange={answer.retry}>
              {(props) => <TokenForm {...props} onCreated={(token) => setFresh((old) => [token, ...old])} />}
            </Editing>
            <Records
              label="Tokens"
              items={tokens}
              empty="There are no tokens. Create one for the agents, for Prometheus or for a script."
              columns={{
                Name: ({ name, expired }) => (
                  <>
                    {name} {expired && <span class="badge warning">expired</span>}
                  </>
                ),
                Role: ({ role }) => role,
                Namespaces: describeNamespaces,
                Created: ({ created_at }) => <When at={created_at} />,
                Expires: ({ expires_at }) => <When at={expires_at} />,
                "": ({ id }) => (
                  <Action send={() => revokeToken(id)} onDone={answer.retry} confirm="Cut off whatever uses it?">
                    Revoke
                  </Action>
                ),
              }}
            />
          </>
        )}
      </Listed>
    </AdminSection>
  );
}

function TokenForm({ onCreated, onDone, onCancel }: EditorProps<Token> & { onCreated: (token: NewToken) => void }) {
  const [draft, bind] = useDraft({ name: "", role: "viewer", namespaces: "", expires_at: "90d" });
  const send = () =>
    createToken({ name: draft.name, ...rightsFrom(draft), expires_at: draft.expires_at || null }).then(onCreated);
  const expiryHint = draft.role === "agent" && draft.expires_at && "Its agents stop reporting when it expires.";
  return (
    <Form class="card" label="New token" action="Create token" send={send} onDone={onDone} onCancel={onCancel}>
      <h2>New token</h2>
      <TextField {...bind("name")} label="Name" placeholder="what will use it" required />
      <RightsFields
        roles={["agent", "viewer", "operator", "admin"]}
        role={bind("role")}
        namespaces={bind("namespaces")}
      />
      <ChoiceField {...bind("expires_at")} label="Expires in" choices={EXPIRIES} hint={expiryHint} />
    </Form>
  );
}
