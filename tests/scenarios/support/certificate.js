/** Certificates for a test's own TLS servers. */
import { execFileSync } from 'node:child_process';

/**
 * @param {string} folder gets tls.key, and ca.crt: a certificate for 127.0.0.1 that is its own authority
 * @returns {string} the certificate's path
 */
export function makeCertificate(folder) {
    execFileSync('openssl', [
        'req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-subj', '/CN=test',
        '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', `${folder}/tls.key`, '-out', `${folder}/ca.crt`,
    ], { stdio: 'pipe' });
    return `${folder}/ca.crt`;
}
