package io.github.ffgen.transport;

import io.github.ffgen.net.Tls;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.security.SecureRandom;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** Makes the JDK's client dial one host and call it by another name. The certificate is checked against that name alone. */
final class ServerName extends SSLContextSpi {
    private final String name;
    private final SSLContext base;

    private ServerName(String name, SSLContext base) {
        this.name = name;
        this.base = base;
    }

    static void apply(String name, SSLContext context, HttpClient.Builder client) {
        SSLContext base = context != null ? context : new Tls().context();
        SSLParameters parameters = base.getDefaultSSLParameters();
        parameters.setServerNames(List.of(new SNIHostName(name)));
        client.sslParameters(parameters).sslContext(new SSLContext(new ServerName(name, base), base.getProvider(), base.getProtocol()) {});
        try {
            HttpRequest.newBuilder().header("Host", name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("serverName needs Java to run with -Djdk.httpclient.allowRestrictedHeaders=host", e);
        }
    }

    /** The client would put a URL's host name into SNI, so it is given the address instead. */
    static void apply(String name, URI url, HttpRequest.Builder request) throws UnknownHostException {
        InetAddress address = InetAddress.getByName(url.getHost());
        String literal = address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
        String port = url.getPort() < 0 ? "" : ":" + url.getPort();
        String rest = url.toString().substring(Http.origin(url).length());
        request.uri(URI.create(url.getScheme() + "://" + literal + port + rest)).header("Host", name + port);
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
        return base.createSSLEngine(name, port);
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return base.createSSLEngine(name, -1);
    }

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        return base.getSocketFactory();
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        return base.getServerSocketFactory();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return base.getServerSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return base.getClientSessionContext();
    }
}
