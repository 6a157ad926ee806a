package io.github.doca4j.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** A PEM file. Text around its blocks is ignored, and its errors quote nothing of a key. */
final class Pem {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    private static final byte DER_SEQUENCE = 0x30;
    private static final byte DER_OCTET_STRING = 4;
    private static final byte[] DER_ZERO = {2, 1, 0};

    private record Block(String label, String body) {}

    private final Path file;
    private final List<Block> blocks;

    Pem(Path file, byte[] content) {
        this.file = file;
        String text = new String(content, ISO_8859_1);
        blocks = BLOCK.matcher(text)
                .results()
                .map(match -> new Block(match.group(1), match.group(2)))
                .toList();
        if (text.contains("-\0-\0-\0-\0-\0")) {
            throw problem("is in UTF-16. Save it as ASCII or UTF-8.");
        }
        if (text.split("-----BEGIN ", -1).length - 1 != blocks.size()) {
            throw problem("has a BEGIN line without its END line, so it is cut short. Copy it again.");
        }
    }

    private IllegalArgumentException problem(String what) {
        return new IllegalArgumentException(file + " " + what);
    }

    private byte[] decode(Block block) {
        try {
            return Base64.getMimeDecoder().decode(block.body);
        } catch (IllegalArgumentException notBase64) {
            throw problem("has a damaged " + block.label + " block. Copy it again.");
        }
    }

    List<X509Certificate> certificates() {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Block block : blocks) {
            if (block.label.equals("CERTIFICATE")) {
                try {
                    certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(decode(block))));
                } catch (GeneralSecurityException e) {
                    throw problem("has a certificate that cannot be read: " + e.getMessage() + ". Copy it again.");
                }
            }
        }
        if (certificates.isEmpty()) {
            throw problem(
                    "has no BEGIN CERTIFICATE block. Give the key, the chain and the authority in that order, and convert DER with: openssl x509 -inform DER -in FILE -out NEW");
        }
        return certificates;
    }

    /** {@return the private key, which must be that of the certificate} */
    PrivateKey keyOf(X509Certificate certificate) {
        Block block = blocks.stream()
                .filter(each -> each.label.endsWith("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(
                        () -> problem(
                                "has no PRIVATE KEY block. Give the key, the chain and the authority in that order, and convert DER with: openssl pkey -inform DER -in FILE -out NEW"));
        PublicKey publicKey = certificate.getPublicKey();
        try {
            PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(asPkcs8(block, publicKey)));
            if (arePair(key, publicKey)) {
                return key;
            }
        } catch (GeneralSecurityException anotherKind) {
            // The JDK cannot tell a key of another algorithm from a damaged one.
        }
        throw problem("is damaged, or is not the %s key of %s. The chain must begin with this key's certificate."
                .formatted(publicKey.getAlgorithm(), certificate.getSubjectX500Principal()));
    }

    private byte[] asPkcs8(Block block, PublicKey publicKey) {
        if (block.label.equals("ENCRYPTED PRIVATE KEY") || block.body.contains("Proc-Type:")) {
            throw problem("holds an encrypted key. Convert it with: openssl pkey -in FILE -out NEW");
        }
        return switch (block.label) {
            case "PRIVATE KEY" -> decode(block);
            // cert-manager writes these by default. PKCS #8, which the JDK reads, only puts the algorithm in front.
            case "RSA PRIVATE KEY", "EC PRIVATE KEY" ->
                der(DER_SEQUENCE, DER_ZERO, algorithmOf(publicKey), der(DER_OCTET_STRING, decode(block)));
            case "OPENSSH PRIVATE KEY" ->
                throw problem("holds an OPENSSH PRIVATE KEY. Convert a copy with: ssh-keygen -p -m PKCS8 -f COPY");
            default -> throw problem("holds a " + block.label + ". Convert it with: openssl pkey -in FILE -out NEW");
        };
    }

    /** {@return the first element of the key's encoding, which names its algorithm and its curve} */
    private static byte[] algorithmOf(PublicKey key) {
        ByteBuffer encoding = ByteBuffer.wrap(key.getEncoded());
        var _ = readDerLength(encoding);
        int start = encoding.position();
        int length = readDerLength(encoding);
        return Arrays.copyOfRange(encoding.array(), start, encoding.position() + length);
    }

    /** Reads an element's tag and length. */
    private static int readDerLength(ByteBuffer encoding) {
        var _ = encoding.get();
        int first = encoding.get();
        int length = Math.max(first, 0);
        for (int more = first < 0 ? first & 0x7f : 0; more > 0; more--) {
            length = length << 8 | Byte.toUnsignedInt(encoding.get());
        }
        return length;
    }

    private static byte[] der(byte tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream element = new ByteArrayOutputStream();
        element.write(tag);
        if (length < 0x80) {
            element.write(length);
        } else {
            int lengthBytes = Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
            element.write(0x80 | lengthBytes);
            element.write(
                    ByteBuffer.allocate(Integer.BYTES).putInt(length).array(),
                    Integer.BYTES - lengthBytes,
                    lengthBytes);
        }
        Arrays.stream(parts).forEach(element::writeBytes);
        return element.toByteArray();
    }

    /** A renewal replaces the key and the chain one after the other, so in between they do not match. */
    private static boolean arePair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        if (key instanceof RSAKey own && publicKey instanceof RSAKey shown) {
            return own.getModulus().equals(shown.getModulus());
        }
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : key.getAlgorithm());
        signature.initSign(key);
        signature.update(DER_ZERO);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        signature.update(DER_ZERO);
        return signature.verify(signed);
    }
}
