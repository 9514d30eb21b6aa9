package io.github.ffgen;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded random values. */
final class Samples {
    private static final int[] CHARACTERS = "abcXYZ09._ \"\\/\n\u0000\u007f\u00e9\u07ff\u0800\uffff\ud83d\ude00".codePoints().toArray();

    private Samples() {}

    static String text(Random random) {
        int alphabet = random.nextBoolean() ? 10 : CHARACTERS.length;
        int length = random.nextInt(random.nextInt(20) == 0 ? 300 : 20);
        return new String(random.ints(length, 0, alphabet).map(i -> CHARACTERS[i]).toArray(), 0, length);
    }

    static List<String> texts(Random random, int count) {
        return Stream.generate(() -> text(random)).limit(count).toList();
    }

    static FlowFile flowFile(Random random, int mostContent) {
        Attributes attributes = new Attributes();
        texts(random, 1 + random.nextInt(20)).forEach(key -> attributes.put("k" + key, text(random)));
        byte[] content = new byte[random.nextInt(mostContent)];
        random.nextBytes(content);
        return new FlowFile(attributes, Bytes.wrap(content));
    }

    static List<FlowFile> flowFiles(Random random, int mostContent) {
        return Stream.generate(() -> flowFile(random, mostContent)).limit(1 + random.nextInt(4)).toList();
    }
}
