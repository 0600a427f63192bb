package io.freshstats.scan.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshstats.storage.Input;
import io.freshstats.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodecsTest {
    @ParameterizedTest
    @ValueSource(strings = {"rows.snappy", "rows.lz4"})
    void aChunkAboveTheLimitIsRefusedUnread(String name, @TempDir Path folder) throws IOException {
        Path file = folder.resolve(name);
        try (RandomAccessFile damaged = new RandomAccessFile(file.toFile(), "rw")) {
            damaged.writeInt(100);
            damaged.writeInt((128 << 20) + 1);
            damaged.setLength(8 << 20);
        }
        Storage storage = new Storage(Map.of());

        try (Input input = storage.open(storage.files(file.toString()).get(0));
                InputStream text = Codecs.open(name, input)) {
            assertThatThrownBy(text::readAllBytes).hasMessageContaining("damaged");
        }
        assertThat(storage.bytesRead()).isLessThan(1 << 20);
    }
}
