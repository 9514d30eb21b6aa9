package io.github.ffgen.transport;

import io.github.ffgen.sitetosite.SiteToSiteConstants;

/** Which way a Site-to-Site transaction goes, and so which kind of port it needs. */
enum Direction {
    SEND("input", SiteToSiteConstants.PATH_INPUT_PORTS),
    RECEIVE("output", SiteToSiteConstants.PATH_OUTPUT_PORTS);

    final String portKind;
    final String portsPath;

    Direction(String portKind, String portsPath) {
        this.portKind = portKind;
        this.portsPath = portsPath;
    }
}
