package io.freshstats.scan;

import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Hadoop's framing of Snappy, LZ4 and LZO: a block's plain length, then compressed chunks, each after its own length.
 * Hadoop's reader takes a file that is cut short as ended, which would count it short.
 */
public final class HadoopBlocks extends InputStream {
    private final InputStream in;
    private final Decompressor decompressor;
    private final int maxBlockBytes;
    private final int maxChunkBytes;
    private byte[] block = new byte[0];
    private int position;
    private int limit;

    public HadoopBlocks(InputStream in, Decompressor decompressor, int maxBlockBytes, int maxChunkBytes) {
        this.in = in;
        this.decompressor = decompressor;
        this.maxBlockBytes = maxBlockBytes;
        this.maxChunkBytes = maxChunkBytes;
    }

    @Override
    public int read() throws IOException {
        return fill() ? block[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(block, position, buffer, offset, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        while (position == limit) {
            byte[] header = in.readNBytes(Integer.BYTES);
            if (header.length == 0) {
                return false;
            }
            int size = length(header, maxBlockBytes);
            if (block.length < size) {
                block = new byte[size];
            }
            position = 0;
            for (limit = 0; limit < size; ) {
                int chunkSize = length(in.readNBytes(Integer.BYTES), maxChunkBytes);
                byte[] chunk = in.readNBytes(chunkSize);
                if (chunk.length < chunkSize) {
                    throw damaged();
                }
                try {
                    limit += decompressor.decompress(chunk, 0, chunkSize, block, limit, size - limit);
                } catch (MalformedInputException | IllegalArgumentException e) {
                    throw damaged();
                }
                if (limit < 0) {
                    throw damaged();
                }
            }
        }
        return true;
    }

    private static int length(byte[] header, int max) throws IOException {
        int length = header.length == Integer.BYTES ? ByteBuffer.wrap(header).getInt() : -1;
        if (length < 0 || length > max) {
            throw damaged();
        }
        return length;
    }

    private static IOException damaged() {
        return new IOException("it is cut short, damaged, or not in Hadoop's block format, which the engines expect");
    }
}
