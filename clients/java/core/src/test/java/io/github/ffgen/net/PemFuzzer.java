package io.github.ffgen.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A Jazzer target. A PEM file may fail only in the ways that {@link Tls} reports. */
public final class PemFuzzer {
    private static KeyPair pair;

    private PemFuzzer() {}

    private static KeyPair pair() throws GeneralSecurityException {
        if (pair == null) {
            pair = KeyPairGenerator.getInstance("EC").generateKeyPair();
        }
        return pair;
    }

    /** Returns a key under each label. */
    public static List<byte[]> seeds() throws GeneralSecurityException {
        String body = Base64.getMimeEncoder().encodeToString(pair().getPrivate().getEncoded());
        return Stream.of("PRIVATE KEY", "EC PRIVATE KEY", "ENCRYPTED PRIVATE KEY", "CERTIFICATE")
                .map(label -> ("-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n").getBytes(ISO_8859_1))
                .toList();
    }

    /** Checks one input. There is no password, since a key may ask for any number of rounds. */
    public static void fuzzerTestOneInput(byte[] data) throws Exception {
        Pem pem = new Pem(data);
        attempt(pem::certificates);
        attempt(() -> pem.privateKey(pair().getPublic(), null));
    }

    private static void attempt(Callable<?> read) throws Exception {
        try {
            read.call();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            // Each is a refusal.
        }
    }
}
