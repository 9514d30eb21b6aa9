package io.github.ffgen.transport;

import static io.github.ffgen.sitetosite.SiteToSiteConstants.CHUNK_BYTES;
import static io.github.ffgen.sitetosite.SiteToSiteConstants.CHUNK_SIGNATURE;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;

/** Site-to-Site's compression: chunks of zlib, each followed by a flag that says whether its packet goes on. */
final class ChunkOutput extends OutputStream {
    private final DataOutputStream out;
    private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    private final byte[] plain = new byte[CHUNK_BYTES];
    private final byte[] compressed = new byte[2 * CHUNK_BYTES];
    private int held;

    ChunkOutput(OutputStream out) {
        this.out = new DataOutputStream(out);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int at = offset, end = offset + length; at < end; ) {
            if (held == plain.length) {
                writeChunk(true);
            }
            int count = Math.min(end - at, plain.length - held);
            System.arraycopy(bytes, at, plain, held, count);
            held += count;
            at += count;
        }
    }

    /** Ends the packet, if one has begun. */
    @Override
    public void flush() throws IOException {
        if (held > 0) {
            writeChunk(false);
        }
    }

    private void writeChunk(boolean more) throws IOException {
        deflater.reset();
        deflater.setInput(plain, 0, held);
        deflater.finish();
        int size = deflater.deflate(compressed);
        out.writeBytes(CHUNK_SIGNATURE);
        out.writeInt(held);
        out.writeInt(size);
        out.write(compressed, 0, size);
        out.writeBoolean(more);
        held = 0;
    }

    @Override
    public void close() {
        deflater.end();
    }
}
