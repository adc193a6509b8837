import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Writes a self-signed certificate for 127.0.0.1, and its key, and gives their paths. */
export function selfSigned(folder, name) {
  const [cert, key] = ["crt", "key"].map((ending) => join(folder, `${name}.${ending}`));
  const subject = ["-subj", `/CN=${name}`, "-addext", "subjectAltName=IP:127.0.0.1"];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", ...subject];
  execFileSync("openssl", [...request, "-out", cert, "-keyout", key], { stdio: "ignore" });
  return { cert, key };
}
