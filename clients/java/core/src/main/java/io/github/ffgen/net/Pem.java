package io.github.ffgen.net;

import io.github.ffgen.WireWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** The certificates and key of a PEM file. Java 17 reads neither a file with both, nor any key. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----([^-]*)-----END ");
    private static final int INTEGER = 0x02;
    private static final int OCTET_STRING = 0x04;
    private static final int SEQUENCE = 0x30;

    private final List<MatchResult> blocks;

    Pem(byte[] file) {
        blocks = BLOCK.matcher(new String(file, StandardCharsets.ISO_8859_1)).results().toList();
    }

    Certificate[] certificates() throws GeneralSecurityException {
        List<Certificate> found = new ArrayList<>();
        for (MatchResult block : blocks) {
            if (block.group(1).equals("CERTIFICATE")) {
                found.add(CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der(block))));
            }
        }
        if (found.isEmpty()) {
            throw new GeneralSecurityException("there is no PEM certificate");
        }
        return found.toArray(Certificate[]::new);
    }

    PrivateKey privateKey(PublicKey partner, char[] password) throws IOException, GeneralSecurityException {
        MatchResult block = blocks.stream()
                .filter(candidate -> candidate.group(1).endsWith("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() -> new GeneralSecurityException("there is no PEM key, or it is encrypted but not as PKCS #8"));
        PKCS8EncodedKeySpec spec = switch (block.group(1)) {
            case "PRIVATE KEY" -> new PKCS8EncodedKeySpec(der(block));
            case "ENCRYPTED PRIVATE KEY" -> decrypt(new EncryptedPrivateKeyInfo(der(block)), password);
            default -> wrap(der(block), partner);
        };
        return KeyFactory.getInstance(partner.getAlgorithm()).generatePrivate(spec);
    }

    private static byte[] der(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static PKCS8EncodedKeySpec decrypt(EncryptedPrivateKeyInfo info, char[] password) throws GeneralSecurityException {
        if (password == null) {
            throw new GeneralSecurityException("the key is encrypted, and needs keyPassword");
        }
        // Under PBES2, only the parameters know the name of the cipher.
        String algorithm = info.getAlgName().startsWith("PBEWith") ? info.getAlgName() : String.valueOf(info.getAlgParameters());
        Cipher cipher = Cipher.getInstance(algorithm);
        SecretKeyFactory secrets = SecretKeyFactory.getInstance(algorithm);
        cipher.init(Cipher.DECRYPT_MODE, secrets.generateSecret(new PBEKeySpec(password)), info.getAlgParameters());
        try {
            return info.getKeySpec(cipher);
        } catch (InvalidKeySpecException e) {
            throw new GeneralSecurityException("keyPassword does not open the key", e);
        }
    }

    /** Makes PKCS #8 of an RSA or EC key in OpenSSL's older form, with the algorithm that opens its public key's DER. */
    private static PKCS8EncodedKeySpec wrap(byte[] key, PublicKey partner) {
        byte[] info = partner.getEncoded();
        int algorithmAt = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
        WireWriter fields = new WireWriter();
        writeElement(fields, INTEGER, new byte[] {0});
        fields.write(info, algorithmAt, 2 + info[algorithmAt + 1]);
        writeElement(fields, OCTET_STRING, key);
        WireWriter whole = new WireWriter();
        writeElement(whole, SEQUENCE, fields.toByteArray());
        return new PKCS8EncodedKeySpec(whole.toByteArray());
    }

    private static void writeElement(WireWriter der, int tag, byte[] content) {
        int lengthBytes = content.length < 0x100 ? 1 : 2;
        der.write(tag);
        if (content.length >= 0x80) {
            der.write(0x80 | lengthBytes);
        }
        der.writeLiteral(content.length, lengthBytes);
        der.write(content);
    }
}
