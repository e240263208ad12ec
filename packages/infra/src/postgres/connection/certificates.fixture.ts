import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Fills a folder with two authorities, `ca` and `other`, and with what `ca` has signed: a server's certificate for
 * localhost, a client's for the user "certified", and revocation lists without and with the server's certificate.
 */
export function makeCertificates(folder) {
  const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd: folder, stdio: "pipe" });
  const issue = (name, subject, more = "") =>
    openssl(
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout ${name}.key -out ${name}.crt -subj /CN=${subject}${more}`,
    );
  const signed = " -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE";
  issue("ca", "ca");
  issue("other", "other");
  issue("server", "server", `${signed} -addext subjectAltName=DNS:localhost,DNS:127.0.0.2`);
  issue("client", "certified", signed);
  openssl("pkey -in client.key -aes128 -passout pass:open-sesame -out locked.key");

  writeFileSync(join(folder, "index"), "");
  writeFileSync(join(folder, "ca.conf"), "[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n");
  const asAuthority = "ca -config ca.conf -cert ca.crt -keyfile ca.key";
  openssl(`${asAuthority} -gencrl -crldays 2 -out empty.crl`);
  openssl(`${asAuthority} -revoke server.crt`);
  mkdirSync(join(folder, "revoked"));
  openssl(`${asAuthority} -gencrl -crldays 2 -out revoked/server.crl`);
  openssl("rehash revoked");

  const text = (name) => readFileSync(join(folder, name), "utf8");
  writeFileSync(join(folder, "both.crt"), text("other.crt") + text("ca.crt"));
  return text;
}
