import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.nifi.remote.Transaction;
import org.apache.nifi.remote.TransferDirection;
import org.apache.nifi.remote.client.KeystoreType;
import org.apache.nifi.remote.client.SiteToSiteClient;
import org.apache.nifi.remote.protocol.DataPacket;
import org.apache.nifi.remote.protocol.SiteToSiteTransportProtocol;

/** NiFi's own Site-to-Site client, behind the few adapter requests that it can answer. */
final class OfficialClient {
    private static final String DELIVERED = "ok delivered - - x";

    private record FlowFile(Map<String, String> attributes, byte[] content) {}

    private SiteToSiteClient client;
    private Iterator<String> words;

    public static void main(String[] arguments) throws IOException {
        var adapter = new OfficialClient();
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        for (String line; (line = requests.readLine()) != null; ) {
            try {
                System.out.println(adapter.answer(line));
            } catch (IOException | RuntimeException e) {
                System.out.println("failed " + e.toString().replaceAll("\\s", " "));
            }
        }
        System.exit(0); // the client's threads are not daemons
    }

    private String answer(String request) throws IOException {
        words = List.of(request.split(" ")).iterator();
        if (words.next().equals("hello")) {
            return "ok client/sync";
        }
        String verb = words.next();
        String first = words.next();
        return switch (verb) {
            case "open" -> open(attributes());
            case "send" -> send(records());
            case "receive" -> receive();
            case "flood" -> flood(Integer.parseInt(first), number(), records());
            default -> throw new IllegalArgumentException(verb);
        };
    }

    private String open(Map<String, String> options) throws IOException {
        if (client != null) {
            client.close();
        }
        var builder = new SiteToSiteClient.Builder()
                .url(options.get("url"))
                .portName(options.get("port"))
                .transportProtocol(Boolean.parseBoolean(options.get("raw")) ? SiteToSiteTransportProtocol.RAW : SiteToSiteTransportProtocol.HTTP)
                .useCompression(Boolean.parseBoolean(options.get("compress")))
                .requestBatchCount(Integer.parseInt(options.getOrDefault("batchCount", "0")));
        if (options.containsKey("keyStore")) {
            String password = options.get("storePassword");
            builder.keystoreFilename(options.get("keyStore")).keystoreType(KeystoreType.PKCS12).keystorePass(password)
                    .truststoreFilename(options.get("trustStore")).truststoreType(KeystoreType.PKCS12).truststorePass(password);
        }
        client = builder.build();
        return "ok opened";
    }

    private String send(List<FlowFile> files) throws IOException {
        Transaction transaction = client.createTransaction(TransferDirection.SEND);
        for (FlowFile file : files) {
            transaction.send(file.content(), file.attributes());
        }
        transaction.confirm();
        transaction.complete();
        return DELIVERED;
    }

    private String receive() throws IOException {
        Transaction transaction = client.createTransaction(TransferDirection.RECEIVE);
        var records = new StringBuilder();
        int count = 0;
        for (DataPacket packet; (packet = transaction.receive()) != null; count++) {
            records.append(' ').append(packet.getAttributes().size());
            packet.getAttributes().forEach((key, value) -> records.append(word(key)).append(word(value)));
            records.append(' ').append(packet.getSize()).append(word(packet.getData().readAllBytes()));
        }
        transaction.confirm();
        transaction.complete();
        return DELIVERED + " " + count + records;
    }

    private String flood(int count, int times, List<FlowFile> files) throws IOException {
        var batch = new ArrayList<FlowFile>();
        for (int i = 0; i < count; i++) {
            batch.add(files.get(i % files.size()));
        }
        long cpu = cpuTime();
        long began = System.nanoTime();
        for (int i = 0; i < times; i++) {
            send(batch);
        }
        return DELIVERED + " " + (System.nanoTime() - began) + " " + (cpuTime() - cpu);
    }

    private static long cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    private int number() {
        return Integer.parseInt(words.next());
    }

    private byte[] bytes() {
        return HexFormat.of().parseHex(words.next().substring(1));
    }

    private Map<String, String> attributes() {
        var attributes = new HashMap<String, String>();
        for (int left = number(); left > 0; left--) {
            attributes.put(new String(bytes(), StandardCharsets.UTF_8), new String(bytes(), StandardCharsets.UTF_8));
        }
        return attributes;
    }

    private List<FlowFile> records() {
        var files = new ArrayList<FlowFile>();
        for (int left = number(); left > 0; left--) {
            Map<String, String> attributes = attributes();
            number(); // the size
            files.add(new FlowFile(attributes, bytes()));
        }
        return files;
    }

    private static String word(String text) {
        return word(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String word(byte[] data) {
        return " x" + HexFormat.of().formatHex(data);
    }
}
