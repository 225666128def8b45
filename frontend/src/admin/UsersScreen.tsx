import { type Account, changeUser, createUser, deleteUser, listUsers } from "../api/access";
import { Listed } from "../api/Listed";
import { usePolled } from "../api/useAnswerAt";
import type { PageProps } from "../app/page";
import { Action } from "../forms/Action";
import { EditButton, Editing, type EditorProps } from "../forms/editing";
import { TextField } from "../forms/fields";
import { Form } from "../forms/Form";
import { useDraft } from "../forms/useDraft";
import { When } from "../time/Moment";
import { compareNames } from "../ui/format";
import { Records } from "../ui/Records";
import { AdminSection, REFRESH_MS } from "./AdminSection";
import { describeNamespaces, RightsFields, rightsFrom } from "./RightsFields";

export function UsersScreen({ session }: PageProps) {
  const answer = usePolled(listUsers, REFRESH_MS);
  return (
    <AdminSection aside={<EditButton id="new">New user</EditButton>}>
      <Listed what="the users" answer={answer}>
        {(users) => (
          <>
            <Editing items={users.filter(({ sign_in }) => sign_in !== "oidc")} onChange={answer.retry}>
              {(props) => <UserForm {...props} />}
            </Editing>
            <Records
              label="Users"
              items={users.toSorted((a, b) => compareNames(a.name, b.name))}
              empty="There are no users yet, so only a sign-in link lets anybody in. Create one for each person."
              columns={{
                Name: ({ name, active }) => (
                  <>
                    {name} {name === session.user?.name && <span class="badge">you</span>}{" "}
                    {!active && <span class="badge warning">blocked</span>}
                  </>
                ),
                Role: ({ role }) => role,
                Namespaces: describeNamespaces,
                "Signs in by": ({ sign_in }) => (sign_in === "oidc" ? "single sign-on" : "password or link"),
                "Last sign-in": ({ last_sign_in_at }) => <When at={last_sign_in_at} />,
                "": (user) => <UserActions user={user} onDone={answer.retry} />,
              }}
            />
            {users.some(({ sign_in }) => sign_in === "oidc") && (
              <p class="muted">
                A user of single sign-on gets a role and namespaces from their groups at each sign-in. To keep one out,
                block them: a deleted one comes back by signing in.
              </p>
            )}
          </>
        )}
      </Listed>
    </AdminSection>
  );
}

function UserActions({ user: { id, name, active, sign_in }, onDone }: { user: Account; onDone: () => void }) {
  return (
    <>
      {sign_in !== "oidc" && <EditButton id={id}>Edit</EditButton>}
      <Action
        send={() => changeUser(id, { active: !active })}
        onDone={onDone}
        confirm={active ? `Sign ${name} out, and keep them out?` : undefined}
      >
        {active ? "Block" : "Unblock"}
      </Action>
      <Action send={() => deleteUser(id)} onDone={onDone} confirm={`Delete ${name} for good?`}>
        Delete
      </Action>
    </>
  );
}

function UserForm({ item, ...closing }: EditorProps<Account>) {
  const role: string = item?.role ?? "viewer";
  const [draft, bind] = useDraft({ name: "", password: "", role, namespaces: item?.namespaces?.join(", ") ?? "" });
  const fields = { ...rightsFrom(draft), password: draft.password || undefined };
  const send = () => (item ? changeUser(item.id, fields) : createUser({ ...fields, name: draft.name }));
  const title = item ? `Edit ${item.name}` : "New user";
  return (
    <Form class="card" label={title} action={item ? "Save" : "Create user"} send={send} {...closing}>
      <h2>{title}</h2>
      {!item && <TextField {...bind("name")} label="Name" required />}
      <TextField
        {...bind("password")}
        label={item ? "New password" : "Password"}
        placeholder={item && "unchanged"}
        required={!item}
        autocomplete="new-password"
        secret
      />
      <RightsFields roles={["viewer", "operator", "admin"]} role={bind("role")} namespaces={bind("namespaces")} />
    </Form>
  );
}
