/** usage: receiver.js ROOT. Takes webhooks over TLS in a booted machine's network, and adds each to ROOT/opt/posts. */
import fs from 'node:fs';
import https from 'node:https';

const root = process.argv[2];
const posts = `${root}/opt/posts`;
const key = fs.readFileSync(`${root}/opt/key`);
const cert = fs.readFileSync(`${root}/etc/ssl/certs/ca-certificates.crt`);

https
    .createServer({ key, cert }, async (request, response) => {
        fs.appendFileSync(posts, `${Buffer.concat(await request.toArray())}\n`);
        response.end();
    })
    .listen(8443, '127.0.0.1', () => fs.writeFileSync(posts, ''));
