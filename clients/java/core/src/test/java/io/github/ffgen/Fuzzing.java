package io.github.ffgen;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * What Jazzer's targets share. Each has {@code fuzzerTestOneInput}, and {@code seeds}, which returns
 * valid inputs to start from.
 */
public final class Fuzzing {
    private Fuzzing() {}

    /** Writes the seeds of the class that is named first into the folder that is named second. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Path folder = Files.createDirectories(Path.of(args[1]));
        List<byte[]> seeds = seedsOf(Class.forName(args[0]));
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(folder.resolve("seed" + i), seeds.get(i));
        }
    }

    static List<byte[]> seedsOf(Class<?> target) throws ReflectiveOperationException {
        return ((List<?>) target.getMethod("seeds").invoke(null)).stream().map(byte[].class::cast).toList();
    }

    /** Returns an input whose first byte chooses a parser. */
    public static byte[] choosing(int parser, byte[] rest) {
        WireWriter input = new WireWriter();
        input.write(parser);
        input.write(rest);
        return input.toByteArray();
    }

    /** Returns which of so many parsers an input chooses. */
    public static int choice(byte[] input, int parsers) {
        return input.length == 0 ? 0 : (input[0] & 0xff) % parsers;
    }

    /** Returns what follows the choice. */
    public static byte[] rest(byte[] input) {
        return Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
    }
}
