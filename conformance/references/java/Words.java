import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** One request of the adapter protocol, and its reply. */
final class Words {
    /** Answers a request. */
    interface Handler {
        void answer(String request, Words words) throws Exception;
    }

    /** Thrown for what a reference cannot be asked. */
    static final class Unsupported extends Exception {
        private static final long serialVersionUID = 1;
    }

    private final String[] request;
    private final StringJoiner reply = new StringJoiner(" ").add("ok");
    private int position;

    private Words(String line) {
        request = line.split(" ");
    }

    static void serve(Handler handler) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        for (String line; (line = input.readLine()) != null; ) {
            var words = new Words(line);
            try {
                handler.answer(words.next().split("/")[0], words);
                System.out.println(words.reply);
            } catch (Unsupported e) {
                System.out.println("unsupported");
            } catch (Exception | OutOfMemoryError | StackOverflowError e) {
                System.out.println("failed " + e.toString().replaceAll("[^ -~]", "?"));
            }
        }
    }

    boolean hasNext() {
        return position < request.length;
    }

    String next() {
        return request[position++];
    }

    boolean skip(String word) {
        boolean found = request[position].equals(word);
        position += found ? 1 : 0;
        return found;
    }

    long number() {
        return Long.parseLong(next());
    }

    byte[] bytes() {
        return HexFormat.of().parseHex(next().substring(1));
    }

    String text() {
        return skip("null") ? null : skip("surrogate") ? "\ud800" : new String(bytes(), StandardCharsets.UTF_8);
    }

    Map<String, String> attributes() {
        var attributes = new LinkedHashMap<String, String>();
        for (long left = number(); left > 0; left--) {
            attributes.put(text(), text());
        }
        return attributes;
    }

    void defaultLimits() throws Unsupported {
        if (!skip("0,0,0,0")) {
            throw new Unsupported();
        }
    }

    Words say(Object word) {
        reply.add(String.valueOf(word));
        return this;
    }

    Words sayBytes(byte[] data) {
        return say("x" + (data == null ? "" : HexFormat.of().formatHex(data)));
    }

    Words sayText(String text) {
        return sayBytes(text == null ? null : text.getBytes(StandardCharsets.UTF_8));
    }

    Words sayAttributes(Map<String, String> attributes) {
        if (attributes == null) {
            return say(0);
        }
        say(attributes.size());
        attributes.forEach((key, value) -> sayText(key).sayText(value));
        return this;
    }
}
