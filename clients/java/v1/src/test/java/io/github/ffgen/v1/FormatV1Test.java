package io.github.ffgen.v1;

import static io.github.ffgen.v1.FormatV1.V1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.ffgen.Attributes;
import io.github.ffgen.Bytes;
import io.github.ffgen.DataException;
import io.github.ffgen.FlowFile;
import io.github.ffgen.Limits;
import io.github.ffgen.WireWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;

class FormatV1Test {
    private static final FlowFile AWKWARD = new FlowFile(Attributes.of("k\t<\"&", "a\r\nb \u00e9\u0085\u2028 ]]>"), Bytes.of("hello"));

    @Test
    void theLibrariesThatNifiUsesReadWhatIsWritten() throws IOException {
        TarArchiveInputStream tar = new TarArchiveInputStream(new ByteArrayInputStream(V1.pack(List.of(AWKWARD))));
        assertEquals("flowfile.attributes", tar.getNextEntry().getName());
        Properties attributes = new Properties();
        attributes.loadFromXML(new ByteArrayInputStream(tar.readAllBytes()));
        assertEquals(AWKWARD.getAttributes(), attributes);
        assertEquals("flowfile.content", tar.getNextEntry().getName());
        assertEquals("hello", new String(tar.readAllBytes(), UTF_8));
    }

    @Test
    void aSizeBeyondTheOctalFieldSurvives() throws IOException {
        WireWriter header = new WireWriter();
        new TarLayout().writeHeader(header, AWKWARD.getAttributes(), 9L << 30);
        assertEquals(9L << 30, V1.reader(header.view(), Limits.DEFAULT).next().size());
    }

    @Test
    void damageIsOnlyEverADataError() {
        Random random = new Random(5);
        byte[] whole = V1.pack(List.of(AWKWARD, AWKWARD));
        int refused = 0;
        for (int i = 0; i < 1000; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(1536)] ^= (byte) (1 << random.nextInt(8));
            try {
                assertEquals(AWKWARD, V1.unpack(damaged).get(1));
            } catch (DataException e) {
                assertEquals(1, e.record());
                refused++;
            }
        }
        assertTrue(refused > 500, refused + " were refused");
    }
}
