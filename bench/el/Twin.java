package el;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.nifi.attribute.expression.language.EvaluationContext;
import org.apache.nifi.attribute.expression.language.PreparedQuery;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.attribute.expression.language.StandardEvaluationContext;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times NiFi's prepared queries on the expressions of cases.json, and prints samples. */
@State(Scope.Thread)
public class Twin {
    /** The contents of cases.json. */
    public record Cases(Map<String, String> attributes, Map<String, String> expressions) {
        static Cases read() throws IOException {
            return new ObjectMapper().readValue(new File("cases.json"), Cases.class);
        }
    }

    @Param("")
    public String work;

    private PreparedQuery query;
    private Map<String, String> attributes;

    @Setup
    public void prepare() throws IOException {
        Cases cases = Cases.read();
        attributes = new HashMap<>(cases.attributes());
        query = Query.prepare(cases.expressions().get(work));
    }

    /** A context remembers the results of and, or and join, so each evaluation needs its own, as in NiFi. */
    @Benchmark
    public String evaluate() {
        EvaluationContext context = new StandardEvaluationContext(attributes);
        return query.evaluateExpressions(context, null);
    }

    public static void main(String[] arguments) throws IOException, RunnerException {
        Pattern filter = Pattern.compile(System.getenv("BENCH_FILTER"));
        TimeValue iteration = TimeValue.milliseconds(Long.parseLong(System.getenv("BENCH_MS")));
        for (String name : Cases.read().expressions().keySet()) {
            if (!filter.matcher(name + "/typical").find()) {
                continue;
            }
            new Runner(new OptionsBuilder().include(Twin.class.getName()).param("work", name)
                    .mode(Mode.AverageTime).timeUnit(TimeUnit.NANOSECONDS).forks(Integer.parseInt(System.getenv("BENCH_FORKS")))
                    // Three times as long as elsewhere, because the JIT has a deep tree of evaluators to compile.
                    .warmupIterations(9).warmupTime(iteration).measurementIterations(3).measurementTime(iteration)
                    .shouldFailOnError(true).verbosity(VerboseMode.SILENT).build())
                    .runSingle().getBenchmarkResults().stream().flatMap(fork -> fork.getIterationResults().stream())
                    .forEach(sample -> System.out.printf(Locale.ROOT, "go\t%s\ttypical\tnifi\t%.2f%n", name, sample.getPrimaryResult().getScore()));
        }
    }
}
