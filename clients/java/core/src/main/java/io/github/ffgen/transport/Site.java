package io.github.ffgen.transport;

import static io.github.ffgen.sitetosite.SiteToSiteConstants.PATH_PEERS;
import static io.github.ffgen.sitetosite.SiteToSiteConstants.PATH_SITE;
import static java.util.stream.Collectors.partitioningBy;

import io.github.ffgen.JsonDocument;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What a client knows of its NiFi: the id of the port, and the peers. */
final class Site {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** The answers of one discovery. {@code queued} has the FlowFiles of each peer, by its URL. */
    record View(String portId, Map<String, Long> queued, long expiresNanos) {}

    final List<String> own;
    final String port;
    final Penalties penalties;

    private final RestApi api;
    private final PeerAddresses addresses;
    private final Map<Direction, View> views = new ConcurrentHashMap<>();

    Site(List<String> own, String port, RestApi api) {
        this.own = own;
        this.port = port;
        this.api = api;
        this.addresses = new PeerAddresses(own, api.options);
        this.penalties = new Penalties(api.options.penalty);
    }

    /** Returns what is known and still fresh, or null. */
    View remembered(Direction direction) {
        View view = views.get(direction);
        return view != null && view.expiresNanos - System.nanoTime() > 0 ? view : null;
    }

    void expire(Direction direction) {
        views.computeIfPresent(direction, (key, view) -> new View(view.portId, view.queued, System.nanoTime()));
    }

    /** Asks one server after another. If none can answer just now, the old answers stay. */
    View discover(Direction direction) throws TransportException {
        View old = views.get(direction);
        long now = System.nanoTime();
        List<String> servers = Stream.concat(own.stream(), old == null ? Stream.empty() : old.queued.keySet().stream())
                .distinct()
                .toList();
        Map<Boolean, List<String>> resting = servers.stream().collect(partitioningBy(url -> penalties.restLeft(url, now) > 0));
        TransportException failure = null;
        for (String server : Stream.concat(resting.get(false).stream(), resting.get(true).stream()).toList()) {
            try {
                View view = new View(portId(server, direction), peers(server), System.nanoTime() + FRESH_NANOS);
                views.put(direction, view);
                return view;
            } catch (TransportException e) {
                if (!e.failureClass().isRetried()) {
                    throw e;
                }
                penalties.failed(server);
                failure = failure == null ? e : failure;
            }
        }
        if (old == null) {
            throw failure;
        }
        return old;
    }

    private JsonDocument get(Place place, String path, String member) throws TransportException {
        Answer answer = api.ask(place, "GET", path, Map.of(), api.options.timeout);
        if (answer.status() != 200) {
            throw answer.refusal(true);
        }
        JsonDocument found = answer.json().get(member);
        if (!found.exists()) {
            throw place.failure(FailureClass.PROTOCOL, "the answer is not NiFi's JSON: " + Answer.excerpt(answer.text()));
        }
        return found;
    }

    private String portId(String server, Direction direction) throws TransportException {
        Place place = new Place(Step.SITE, server);
        JsonDocument controller = get(place, PATH_SITE, "controller");
        if (!controller.isObject()) {
            throw place.failure(FailureClass.PROTOCOL, "the answer does not describe a site");
        }
        if (!controller.get("remoteSiteHttpListeningPort").exists()) {
            throw place.failure(FailureClass.REJECTED, "Site-to-Site over HTTP is off: set nifi.remote.input.http.enabled=true");
        }
        List<JsonDocument> ports = controller.get(direction.portKind + "Ports").elements();
        String id = Stream.of("id", "name")
                .flatMap(member -> ports.stream().filter(listed -> listed.get(member).text().equals(port)))
                .map(listed -> listed.get("id").text())
                .findFirst()
                .orElse(null);
        if (id == null) {
            String listed = Answer.excerpt(ports.stream().map(other -> other.get("name").text()).toList().toString());
            throw place.failure(FailureClass.NOT_FOUND, "no " + direction.portKind + " port \"" + port + "\" is among " + listed
                    + "; a port is listed only if it is public and its policy allows this client");
        }
        if (!id.matches("[A-Za-z0-9_-]+")) {
            throw place.failure(FailureClass.PROTOCOL, "the port's id cannot be part of a URL");
        }
        return id;
    }

    private Map<String, Long> peers(String server) throws TransportException {
        Place place = new Place(Step.PEERS, server);
        Map<String, Long> queued = new LinkedHashMap<>();
        for (JsonDocument peer : api.options.direct ? List.<JsonDocument>of() : get(place, PATH_PEERS, "peers").elements()) {
            String host = peer.get("hostname").text();
            try {
                String url = addresses.of(host, peer.get("port").number(), peer.get("secure").text().equals("true"));
                if (url == null) {
                    Sender.LOG.log(System.Logger.Level.WARNING, "the peer {0} is left out: add it to trustedHosts", host);
                } else {
                    queued.merge(url, Math.max(0, peer.get("flowFileCount").number()), Math::max);
                }
            } catch (IllegalArgumentException e) {
                throw place.failure(FailureClass.PROTOCOL, "the peer \"" + Answer.excerpt(host) + "\" is not a host and port");
            }
        }
        if (queued.isEmpty()) {
            own.forEach(url -> queued.put(url, 0L));
        }
        return queued;
    }

    /** Returns the peers in the order in which to try them: drawn by load. If all rest, it is the one that wakes first. */
    List<String> draw(View view, Direction direction) {
        long now = System.nanoTime();
        double total = view.queued.values().stream().mapToDouble(Long::doubleValue).sum();
        Map<String, Double> turns = new HashMap<>();
        view.queued.forEach((peer, count) -> {
            if (penalties.restLeft(peer, now) == 0) {
                // The least of exponential variables is each one with a chance in proportion to its rate.
                double weight = (direction == Direction.RECEIVE ? count : total - count) + 1;
                turns.put(peer, ThreadLocalRandom.current().nextExponential() / weight);
            }
        });
        if (turns.isEmpty()) {
            return List.of(Collections.min(view.queued.keySet(), Comparator.comparingLong(peer -> penalties.restLeft(peer, now))));
        }
        return turns.keySet().stream().sorted(Comparator.comparing(turns::get)).toList();
    }
}
