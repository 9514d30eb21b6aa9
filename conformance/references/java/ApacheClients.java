import conform.features.Everything;
import conform.features.Mirror;
import conform.shapes.Refusal;
import io.github.ffgen.FlowFileReply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.SocketFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.THttpClient;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;

/** Apache Thrift's stock Java clients. */
final class ApacheClients {
    private ApacheClients() {}

    static void call(Words words) throws Exception {
        TProtocol protocol = connect(words.next(), words);
        var client = new Mirror.Client(protocol);
        while (words.hasNext()) {
            try {
                callOnce(client, words);
            } catch (Refusal refusal) {
                words.sayText(refusal.reason);
            } catch (TApplicationException e) {
                words.say("application");
            }
        }
        protocol.getTransport().close();
    }

    private static void callOnce(Mirror.Client client, Words words) throws TException {
        switch (words.next()) {
            case "negate" -> words.say(client.negate(words.number()));
            case "echo" -> {
                Everything value = ApacheAdapter.decode(new Everything(), "binary", words.bytes());
                words.sayBytes(ApacheAdapter.encode("binary", client.echo(value)));
            }
            case "refuse" -> {
                client.refuse(words.text());
                words.say("void");
            }
            default -> {
                client.note(words.text());
                words.say("void");
            }
        }
    }

    static void exchange(Words words) throws Exception {
        TProtocol protocol = connect("http", words);
        try (TTransport transport = protocol.getTransport()) {
            ApacheAdapter.value("FlowFileRequest", words).write(protocol);
            transport.flush();
            var reply = new FlowFileReply();
            reply.read(protocol);
            ApacheAdapter.sayValue(words, reply);
        }
    }

    @SuppressWarnings("deprecation") // THttpClient's own timeout; the alternative needs a second HTTP library
    private static TProtocol connect(String kind, Words words) throws IOException, GeneralSecurityException, TException {
        String protocol = words.next();
        String address = words.next();
        SocketFactory sockets = words.skip("-") ? SocketFactory.getDefault() : trust(words.bytes());
        int timeout = (int) words.number();
        TTransport transport;
        if (kind.equals("http")) {
            var http = new THttpClient(address);
            http.setReadTimeout(timeout);
            transport = http;
        } else {
            URI place = URI.create("tcp://" + address);
            var socket = new TSocket(sockets.createSocket(place.getHost(), place.getPort()));
            socket.setSocketTimeout(timeout);
            transport = kind.equals("framed") ? new TFramedTransport(socket) : socket;
        }
        return ApacheAdapter.factory(protocol).getProtocol(transport);
    }

    /** Also makes HTTPS trust the certificate, since THttpClient has no setting of its own. */
    private static SocketFactory trust(byte[] pem) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        store.setCertificateEntry("ca", CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem)));
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers.getTrustManagers(), null);
        HttpsURLConnection.setDefaultSSLSocketFactory(context.getSocketFactory());
        return context.getSocketFactory();
    }
}
