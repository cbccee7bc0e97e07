// oauth2-mock-server on loopback, by HTTP and HTTPS. It checks clients' secrets, and a test can steer it below /test/.
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";

const [library, port, tlsPort, certificate, key, secret] = process.argv.slice(2);
const { OAuth2Issuer, OAuth2Service } = await import(library);
const BRIEF_SECONDS = 2;

function clientOf(request) {
  const basic = Buffer.from((request.headers.authorization ?? "").replace("Basic ", ""), "base64").toString();
  const [id, given] = basic ? basic.split(":") : [request.body.client_id, request.body.client_secret];
  return { id, given };
}

async function providerWithNewKey(algorithm) {
  const issuer = new OAuth2Issuer();
  issuer.url = `http://127.0.0.1:${port}`;
  await issuer.keys.generate(algorithm);
  const service = new OAuth2Service(issuer);
  service.on("beforeTokenSigning", ({ payload }, request) => {
    payload.sub = clientOf(request).id;
    payload.aud = request.body.audience ?? "weir";
    if (request.body.scope === "brief") payload.exp = payload.iat + BRIEF_SECONDS;
  });
  service.on("beforeResponse", (response, request) => {
    if (request.body.scope === "brief") response.body.expires_in = BRIEF_SECONDS;
    if (clientOf(request).given !== secret) Object.assign(response, { statusCode: 401, body: { error: "invalid_client" } });
  });
  return service.requestHandler;
}

let provider = await providerWithNewKey("RS256");
let down = false;

async function serve(request, response) {
  const [, area, order, argument] = request.url.split("/");
  if (area === "test") {
    if (order === "rotate") provider = await providerWithNewKey(argument);
    if (order === "down") down = argument === "true";
    response.end();
  } else if (down) {
    response.writeHead(503).end();
  } else {
    provider(request, response);
  }
}

const identity = { cert: readFileSync(certificate), key: readFileSync(key) };
https.createServer(identity, serve).listen(tlsPort, "127.0.0.1", () => http.createServer(serve).listen(port, "127.0.0.1"));
