// A real OpenID Connect provider. Its page asks for a subject and no password; accounts.json holds each one's claims.
// Those under `id_token` go into the ID token, and the others to the UserInfo endpoint.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const { port, clients, clientAuthMethods, certificate, key } = JSON.parse(process.argv[2]);
const signingKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

const provider = new Provider(`https://localhost:${port}`, {
  clients,
  clientAuthMethods,
  conformIdTokenClaims: false,
  jwks: { keys: [signingKey] },
  cookies: { keys: [randomUUID()] },
  pkce: { required: () => true },
  claims: { profile: ["preferred_username", "realm_access"], email: ["email", "email_verified"], groups: ["groups"] },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, sub) => ({ accountId: sub, claims: (use) => ({ ...claimsOf(sub, use), sub }) }),
});

function claimsOf(sub, use) {
  const account = JSON.parse(readFileSync("accounts.json"))[sub];
  return use === "id_token" ? account?.id_token : account;
}

async function interact(request, response) {
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end('<form method="post"><input name="subject" aria-label="Subject"><button>Continue</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("subject");
  if (!accountId) {
    return provider.interactionFinished(request, response, { error: "access_denied", error_description: "cancelled" });
  }
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

provider.use((context, next) => (context.path === "/favicon.ico" ? (context.status = 204) : next()));
const protocol = provider.callback();
createServer({ cert: readFileSync(certificate), key: readFileSync(key) }, (request, response) =>
  (request.url.startsWith("/interaction/") ? interact : protocol)(request, response),
).listen(port, "127.0.0.1", () => console.log("listening"));
