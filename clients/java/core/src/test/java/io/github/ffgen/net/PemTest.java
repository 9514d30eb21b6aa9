package io.github.ffgen.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PemTest {
    /** The older form of a key is the end of its PKCS #8, after a header of so many bytes. */
    @ParameterizedTest
    @CsvSource({"RSA, 1024, 26", "EC, 256, 28", "EC, 521, 25"})
    void readsOpensslsOlderKeysAsWindowsSavesThem(String algorithm, int bits, int header) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits);
        KeyPair pair = generator.generateKeyPair();
        byte[] pkcs8 = pair.getPrivate().getEncoded();
        String body = Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(pkcs8, header, pkcs8.length));
        String label = algorithm + " PRIVATE KEY-----\r\n";
        byte[] file = ("\ufeff-----BEGIN " + label + body + "\r\n-----END " + label).getBytes(UTF_8);
        assertEquals(pair.getPrivate(), new Pem(file).privateKey(pair.getPublic(), null));
    }
}
