package io.github.ffgen.transport;

import static io.github.ffgen.sitetosite.SiteToSiteConstants.HEADER_LOCATION_INTENT;

import io.github.ffgen.Bytes;
import io.github.ffgen.JsonDocument;
import io.github.ffgen.sitetosite.TransferCode;
import java.net.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A whole HTTP answer that is not data. */
record Answer(Place place, int status, HttpHeaders headers, Bytes body) {
    static final int MOST_BYTES = 16 << 20;

    private static final int MOST_QUOTED = 300;
    private static final Pattern LAST_SEGMENT = Pattern.compile("[^?#]*/([A-Za-z0-9_-]+)");
    private static final Map<TransferCode, FailureClass> BY_CODE = Map.of(
            TransferCode.PORTS_DESTINATION_FULL, FailureClass.BUSY,
            TransferCode.PORT_NOT_IN_VALID_STATE, FailureClass.UNAVAILABLE,
            TransferCode.BAD_CHECKSUM, FailureClass.CHECKSUM,
            TransferCode.UNAUTHORIZED, FailureClass.DENIED,
            TransferCode.UNKNOWN_PORT, FailureClass.NOT_FOUND);

    boolean isSuccess() {
        return status / 100 == 2;
    }

    String header(String name) {
        return String.join(",", headers.allValues(name));
    }

    String text() {
        return new String(body.toByteArray(), StandardCharsets.UTF_8);
    }

    /** NiFi 1 answers a {@code Host} that it does not know with status 200 and a page. */
    boolean isHtml() {
        return text().stripLeading().startsWith("<");
    }

    JsonDocument json() {
        return JsonDocument.parse(body);
    }

    /** Returns the Site-to-Site code in the body, or one that has no name. */
    TransferCode code() {
        return TransferCode.of((int) Math.min(json().get("responseCode").number(), Integer.MAX_VALUE));
    }

    /** Returns the id that ends {@code Location}. The rest may name a host that cannot be reached or trusted. */
    String locationId(String intent) throws TransportException {
        Matcher location = LAST_SEGMENT.matcher(header("Location"));
        if (!header(HEADER_LOCATION_INTENT).equals(intent) || !location.matches()) {
            throw place.failure(FailureClass.PROTOCOL, "status " + status + " lacks a Location with the intent " + intent);
        }
        return location.group(1);
    }

    /** Returns the error for an answer that is not the one hoped for. */
    TransportException refusal(boolean siteToSite) {
        FailureClass failureClass = classify(siteToSite);
        String reason = json().get("message").exists() ? json().get("message").text() : text();
        // An answer to a login might echo the password.
        String quoted = place.step() == Step.LOGIN || reason.isBlank() ? "" : ": " + excerpt(reason);
        TransportException failure = place.failure(failureClass, "status " + status + quoted);
        return failureClass == FailureClass.TLS ? failure.advising("the server wants another name: see the option serverName") : failure;
    }

    private FailureClass classify(boolean siteToSite) {
        FailureClass byCode = siteToSite ? BY_CODE.get(code()) : null;
        if (byCode != null) {
            return byCode;
        }
        if (status == 421 || status == 400 && text().contains("Invalid SNI")) {
            return FailureClass.TLS;
        }
        return switch (status) {
            case 429, 503 -> FailureClass.BUSY;
            case 408, 502, 504 -> FailureClass.UNAVAILABLE;
            case 401, 403, 407 -> FailureClass.DENIED;
            case 400, 409 -> place.step() == Step.LOGIN ? FailureClass.DENIED : FailureClass.REJECTED;
            case 404 -> place.step() == Step.COMMIT || siteToSite && place.step() == Step.TRANSFER
                    ? FailureClass.UNAVAILABLE
                    : FailureClass.NOT_FOUND;
            default -> status < 400 ? FailureClass.PROTOCOL : siteToSite && status >= 500 ? FailureClass.UNAVAILABLE : FailureClass.REJECTED;
        };
    }

    /** Returns the start of a server's text, on one line and without control characters. */
    static String excerpt(String text) {
        return text.substring(0, Math.min(text.length(), MOST_QUOTED)).replaceAll("[\\p{Cc}\\p{Cf}\\s]+", " ").strip();
    }
}
