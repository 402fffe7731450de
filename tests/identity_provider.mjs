// A real OpenID Connect provider. Its sign-in form takes any subject, with any claims.
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

const packages = createRequire(new URL("../frontend/", import.meta.url));
const { default: Provider } = await import(packages.resolve("oidc-provider"));

const FORM = `<!doctype html><link rel="icon" href="data:,"><form method="post">
  <label>Subject <input name="sub"></label><label>Claims <input name="claims"></label>
  <button>Authorise</button></form>`;

const [port, client_id, client_secret, callback] = process.argv.slice(2);
const people = new Map();
const provider = new Provider(`http://localhost:${port}`, {
  clients: [{ client_id, client_secret, redirect_uris: [callback] }],
  claims: { openid: ["sub"], profile: ["preferred_username", "email", "groups"] },
  conformIdTokenClaims: false,
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims(use) {
      const { only_in = use, ...claims } = people.get(sub);
      return only_in === use ? { ...claims, sub } : { sub };
    },
  }),
});
const answer = provider.callback();

createServer(async (request, response) => {
  if (!request.url.startsWith("/interaction/")) return answer(request, response);
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(FORM);
  const form = new URLSearchParams(await text(request));
  const accountId = form.get("sub");
  people.set(accountId, JSON.parse(form.get("claims")));
  const grant = new provider.Grant({ accountId, clientId: client_id });
  grant.addOIDCScope("openid profile");
  const consent = { grantId: await grant.save() };
  await provider.interactionFinished(request, response, { login: { accountId }, consent });
}).listen(port, "127.0.0.1", () => console.log("listening"));
