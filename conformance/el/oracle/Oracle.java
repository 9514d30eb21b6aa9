import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import org.apache.nifi.attribute.expression.language.InvalidPreparedQuery;
import org.apache.nifi.attribute.expression.language.PreparedQuery;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.attribute.expression.language.StandardEvaluationContext;
import org.apache.nifi.parameter.Parameter;
import org.apache.nifi.parameter.ParameterLookup;

/** Reads lines of JSON, first the data and then questions, and prints NiFi's answer to each question as a line of JSON. */
public final class Oracle {
    /** Parameters whose names start with "secret" are sensitive. */
    public record Data(Map<String, String> attributes, Map<String, String> parameters, Map<String, String> state) implements ParameterLookup {
        @Override
        public Optional<Parameter> getParameter(String name) {
            return Optional.ofNullable(parameters.get(name))
                    .map(value -> new Parameter.Builder().name(name).value(value).sensitive(name.startsWith("secret")).build());
        }

        @Override
        public boolean isEmpty() {
            return parameters.isEmpty();
        }

        @Override
        public long getVersion() {
            return 0;
        }
    }

    /** An expression and the default time zone. */
    public record Question(String expression, String zone) {
    }

    private Oracle() {
    }

    public static void main(String[] arguments) throws IOException {
        Locale.setDefault(Locale.US);
        ObjectMapper json = new ObjectMapper();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
        Data data = json.readValue(in.readLine(), Data.class);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            out.println(json.writeValueAsString(answer(json.readValue(line, Question.class), data)));
        }
        out.flush();
    }

    private static Map<String, String> answer(Question question, Data data) {
        TimeZone.setDefault(TimeZone.getTimeZone(question.zone() == null ? "UTC" : question.zone()));
        PreparedQuery query;
        try {
            query = Query.prepare(question.expression());
        } catch (RuntimeException | StackOverflowError refused) {
            query = null;
        }
        if (query == null || query instanceof InvalidPreparedQuery) {
            return Map.of("error", "compile");
        }
        try {
            return Map.of("text", query.evaluateExpressions(new StandardEvaluationContext(data.attributes(), data.state(), data), null));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError failed) {
            return Map.of("error", "evaluate");
        }
    }
}
