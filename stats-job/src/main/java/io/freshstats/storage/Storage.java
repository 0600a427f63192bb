package io.freshstats.storage;

import io.freshstats.model.DataFile;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.storage.Backend.OpenFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The file systems that tables live on. It is safe for many threads.
 *
 * <p>Locations are Hadoop path strings, not URIs: spaces, colons and percent signs stand for themselves. Bare paths and
 * {@code file:} locations are read without Hadoop.
 */
public final class Storage implements Serializable {
    /** Two of the Hadoop properties: whom to log in as, where Hadoop is set to Kerberos. */
    public static final String KERBEROS_PRINCIPAL = "freshstats.kerberos.principal";

    public static final String KERBEROS_KEYTAB = "freshstats.kerberos.keytab";

    private static final long serialVersionUID = 1L;

    private final Map<String, String> hadoopProperties;
    private final LongAdder bytesRead;
    /** Null on an executor. */
    private final transient @Nullable FileEnds fileEnds;
    /** Null unless files come from a read-ahead. */
    private final transient @Nullable Opener opener;

    private transient @Nullable Backend hadoop;

    /** A way to open files. */
    interface Opener {
        OpenFile open(Split split) throws IOException;
    }

    /** The properties override Hadoop's own configuration files. */
    public Storage(Map<String, String> hadoopProperties) {
        this(Map.copyOf(hadoopProperties), new LongAdder(), new FileEnds(), null);
    }

    private Storage(
            Map<String, String> hadoopProperties,
            LongAdder bytesRead,
            @Nullable FileEnds fileEnds,
            @Nullable Opener opener) {
        this.hadoopProperties = hadoopProperties;
        this.bytesRead = bytesRead;
        this.fileEnds = fileEnds;
        this.opener = opener;
    }

    public Map<String, String> hadoopProperties() {
        return hadoopProperties;
    }

    /** A folder's data files, sorted by path. A missing folder is empty; one that cannot be read is a failure. */
    public List<DataFile> list(String folder, boolean recursive) {
        return listIfPresent(folder, recursive).orElse(List.of());
    }

    Optional<List<DataFile>> listIfPresent(String folder, boolean recursive) {
        return listing(folder, new FolderWalk(backend(folder), folder, recursive)::files)
                .map(files -> files.stream()
                        .sorted(Comparator.comparing(DataFile::path))
                        .toList());
    }

    /** The size of the blocks that engines cut the location's files into. */
    public long blockSize(String location) {
        return listing(location, () -> backend(location).blockSize(location));
    }

    /**
     * Lists the folders of one table, for one refresh.
     *
     * @throws FreshstatsException UNSUPPORTED if the root belongs to a Delta, Iceberg or Hudi table
     */
    public Lister lister(String tableRoot, int foldersExpected, boolean recursive) {
        refuseManaged(tableRoot);
        return new Lister(this, tableRoot, foldersExpected, recursive);
    }

    /** The result of a look at each of some folders on one file system, in order. Many are looked at side by side. */
    public <T> List<T> forEachFolder(List<String> folders, Function<String, T> look) {
        return folders.isEmpty()
                ? List.of()
                : listing(folders.get(0), () -> Threads.map(folders, FolderWalk.threads(folders.get(0)), look::apply));
    }

    /** The sorted names of the folders directly within one, without hidden and staging folders. */
    public List<String> subfolders(String folder) {
        return listing(
                folder,
                () -> backend(folder).children(folder).orElse(List.of()).stream()
                        .filter(entry -> entry.folder() && !ListingRules.skipsFolder(entry.name()))
                        .map(Entry::name)
                        .sorted()
                        .toList());
    }

    /** One file, whatever its name, or all the data files below a folder. */
    public List<Split> files(String fileOrFolder) {
        Backend backend = backend(fileOrFolder);
        Entry entry = listing(fileOrFolder, () -> backend.find(fileOrFolder))
                .orElseThrow(() -> new FreshstatsException(
                        Kind.NOT_FOUND, "There is no file or folder at " + fileOrFolder + ". Check the path."));
        if (!entry.folder()) {
            return List.of(whole(fileOrFolder, entry));
        }
        List<Entry> top =
                listing(fileOrFolder, () -> backend.children(fileOrFolder)).orElse(List.of());
        if (ManagedFolders.mayBeAround(fileOrFolder, top)) {
            refuseManaged(fileOrFolder);
        }
        return listing(fileOrFolder, () -> new FolderWalk(backend, fileOrFolder, true).files(top)).stream()
                .sorted(Comparator.comparing(DataFile::path))
                .map(file -> Split.whole(fileOrFolder, file))
                .toList();
    }

    /** Opens the split's whole file. Opening or reading fails if the file is no longer the one that was listed. */
    public Input open(Split split) throws IOException {
        return new ListedInput(
                opener == null ? openAlone(split) : opener.open(split),
                split.file().length());
    }

    /** Begins a scan whose remote splits are fetched before their readers come to them. */
    public ReadAhead readAhead() {
        return new ReadAhead(this, ReadBudget.OF_PROCESS);
    }

    /**
     * Reads the footer or the first bytes of each file, many at once, with the results in order. Small remote files are
     * fetched whole. They and the ends of larger files are kept for the scan that follows, as far as they fit in a fifth
     * of the heap.
     */
    public <T> List<T> inspectEach(List<Split> files, FileRead<T> read) {
        try {
            return inspect(files, read);
        } catch (IOException e) {
            throw new FreshstatsException(
                    Kind.FAILED, "Cannot read " + files.get(0).folder() + ": " + FreshstatsException.describe(e), e);
        }
    }

    private <T> List<T> inspect(List<Split> files, FileRead<T> read) throws IOException {
        FileEnds kept = fileEnds;
        if (kept == null || files.stream().noneMatch(Split::isRemote)) {
            return Threads.map(files, Threads.CORES, file -> read.read(this, file));
        }
        Opener keeping = split -> buffered(split, () -> kept.keeping(split, openDirectly(split)));
        return Threads.map(files, ReadBudget.MAX_REQUESTS, file -> FooterReads.run(this, keeping, file, read));
    }

    /** The same file systems, with files opened in another way. */
    Storage through(Opener other) {
        return new Storage(hadoopProperties, bytesRead, fileEnds, other);
    }

    /** Opens a file of which nothing was fetched ahead. */
    OpenFile openAlone(Split split) throws IOException {
        return split.isRemote() ? buffered(split, () -> openDirectly(split)) : openDirectly(split);
    }

    private static OpenFile buffered(Split split, Call<OpenFile> direct) throws IOException {
        RemoteFile file = new RemoteFile(direct, split.file().length(), bytes -> {});
        try {
            file.prepare();
            return new BufferedFile(file, file::close);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Opens a file so that each read goes to its file system. */
    OpenFile openDirectly(Split split) throws IOException {
        return fileEnds == null || !split.isRemote() ? openFile(split) : fileEnds.open(split, () -> openFile(split));
    }

    private OpenFile openFile(Split split) throws IOException {
        String location = Locations.of(split);
        FileSource source = split.source();
        return new CountedFile(
                source == null
                        ? backend(location).open(location, split.file())
                        : new SourceFile(source, location, split.file().length()),
                bytesRead);
    }

    /**
     * Opens a file that no listing has shown, at the cost of one more call.
     *
     * @throws FileNotFoundException if there is no such file
     */
    public Input open(String location) throws IOException {
        return open(whole(location, file(location).orElseThrow(() -> new FileNotFoundException(location))));
    }

    /** Empty if there is no such file. */
    public OptionalLong length(String location) throws IOException {
        return file(location).stream().mapToLong(Entry::length).findFirst();
    }

    /**
     * Writes a file, and makes the folders above it.
     *
     * @throws java.nio.file.FileAlreadyExistsException if it exists, and may not be overwritten
     */
    public OutputStream create(String location, boolean overwrite) throws IOException {
        return backend(location).create(location, overwrite);
    }

    /** Removes the file, if there is one. A folder is left alone. */
    public void delete(String location) throws IOException {
        if (file(location).isPresent()) {
            backend(location).delete(location);
        }
    }

    private Optional<Entry> file(String location) throws IOException {
        return backend(location).find(location).filter(entry -> !entry.folder());
    }

    private static Split whole(String location, Entry file) {
        return Split.whole(Locations.parent(location).orElse("."), file.toFile(file.name()));
    }

    /** The hosts that hold most of the split, best first; none where the file system has no such thing. */
    public List<String> hosts(Split split) {
        String location = Locations.of(split);
        return split.source() != null
                ? List.of()
                : listing(location, () -> backend(location).hosts(location, split.start(), split.length()));
    }

    /** The bytes read from files through this object. */
    public long bytesRead() {
        return bytesRead.sum();
    }

    Backend backend(String location) {
        return Locations.isLocal(location) ? LocalFiles.INSTANCE : hadoop();
    }

    private synchronized Backend hadoop() {
        if (hadoop == null) {
            hadoop = HadoopFiles.create(hadoopProperties);
        }
        return hadoop;
    }

    private void refuseManaged(String folder) {
        listing(folder, () -> ManagedFolders.around(backend(folder), folder)).ifPresent(refusal -> {
            throw refusal;
        });
    }

    static <T> T listing(String folder, Call<T> call) {
        if (folder.isEmpty()) {
            throw new FreshstatsException(Kind.FAILED, "The location is empty. Set one with ALTER TABLE.");
        }
        try {
            return call.run();
        } catch (IOException | IllegalArgumentException e) {
            throw new FreshstatsException(
                    Kind.FAILED, "Cannot list " + folder + ": " + FreshstatsException.describe(e), e);
        }
    }

    private record CountedFile(OpenFile file, LongAdder bytesRead) implements OpenFile {
        @Override
        public int read(long position, byte[] buffer, int offset, int count, boolean sequential) throws IOException {
            int read = file.read(position, buffer, offset, count, sequential);
            bytesRead.add(Math.max(0, read));
            return read;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
