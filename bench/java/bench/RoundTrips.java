package bench;

import apache.io.github.ffgen.FlowFileReply;
import io.github.ffgen.Bytes;
import io.github.ffgen.FlowFileRequest;
import io.github.ffgen.rpc.ExchangeClient;
import io.github.ffgen.rpc.RpcOptions;
import java.net.URI;
import java.util.List;
import java.util.Random;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.THttpClient;

/** A request with the typical attributes, posted to ffgen's Go handler, which sends its FlowFile back. Each thread has a client. */
final class RoundTrips {
    static final String WORK = "exchange";
    static final String URL_PROPERTY = "bench.exchange";
    static final int THREADS = 2;
    static final List<String> SIZES = List.of("1kB", "10kB", "512kB", "1024kB", "2048kB", "5120kB");

    private RoundTrips() {}

    static Row.Operation operation(Row row) throws Exception {
        byte[] content = new byte[1024 * Integer.parseInt(row.size().replace("kB", ""))];
        new Random(1).nextBytes(content);
        FlowFileRequest request = new Row(WORK, "typical", row.subject()).requests()[0];
        request.getFlowFile().setContent(Bytes.wrap(content));
        String url = System.getProperty(URL_PROPERTY);
        if (row.subject().equals("ours")) {
            ExchangeClient client = new ExchangeClient(URI.create(url), new RpcOptions());
            return i -> checked(client.exchange(request).getFlowFile().getContent().size(), content);
        }
        apache.io.github.ffgen.FlowFileRequest theirs = Libthrift.convert(request);
        TProtocol protocol = new TBinaryProtocol(new THttpClient(url));
        return i -> {
            theirs.write(protocol);
            protocol.getTransport().flush();
            FlowFileReply reply = new FlowFileReply();
            reply.read(protocol);
            return checked(reply.flowFile.content.remaining(), content);
        };
    }

    private static Object checked(int returned, byte[] sent) {
        if (returned != sent.length) {
            throw new IllegalStateException(returned + " bytes came back");
        }
        return sent;
    }
}
