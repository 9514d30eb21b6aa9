package io.github.ffgen;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Jazzer target for each reader of one value that users' types may call, on the wire or in an attribute. */
public final class ScalarFuzzer {
    private static final List<Method> PARSERS = Stream.of(
                    BinaryWire.class, CompactWire.class, JsonWire.class, WireReader.class, AttributeText.class)
            .flatMap(home -> Stream.of(home.getMethods()))
            .filter(method -> method.getName().matches("(read|parse)[A-Z].*"))
            .filter(method -> method.getParameterCount() == (Modifier.isStatic(method.getModifiers()) ? 1 : 0))
            .sorted(Comparator.comparing(Method::toString))
            .toList();

    private ScalarFuzzer() {}

    /** Returns each kind of text for each parser. */
    public static List<byte[]> seeds() {
        return Stream.of("-12", "1.5e3", "true", "aGk=", "00112233-4455-6677-8899-aabbccddeeff", "\\ud83d\\ude00")
                .flatMap(text -> Stream.of(text, text + ",", '"' + text + '"'))
                .flatMap(text -> IntStream.range(0, PARSERS.size()).mapToObj(parser -> Fuzzing.choosing(parser, text.getBytes(UTF_8))))
                .toList();
    }

    /** Checks one input. */
    public static void fuzzerTestOneInput(byte[] data) throws Exception {
        Method parser = PARSERS.get(Fuzzing.choice(data, PARSERS.size()));
        byte[] input = Fuzzing.rest(data);
        if (parser.getDeclaringClass() == AttributeText.class) {
            outcome(parser, new String(input, UTF_8), IllegalArgumentException.class);
        } else {
            CodecFuzzer.agree(
                    outcome(parser, new WireReader(input, 0, input.length, Limits.DEFAULT, false), DataException.class),
                    outcome(parser, new WireReader(CodecFuzzer.trickle(input), Limits.DEFAULT, false), DataException.class));
        }
    }

    private static Object outcome(Method parser, Object input, Class<? extends Exception> refusal) throws Exception {
        try {
            return parser.getParameterCount() == 0 ? parser.invoke(input) : parser.invoke(null, input);
        } catch (InvocationTargetException e) {
            if (!refusal.isInstance(e.getCause())) {
                throw e;
            }
            return e.getCause().getMessage();
        }
    }
}
