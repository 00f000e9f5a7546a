import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Builds the workbook command for both launchers. Each build is a directory of jars in {@code .workbook/tool}, named by
 * the hash of its sources, so a rebuild never changes the jars of a running command. The file {@code current} names the
 * build to use. A build is published without a rename, which a virus scanner can block on Windows.
 */
final class Bootstrap {
    private static final int MAX_OLD_BUILDS = 3;
    private static final String SUCCESS_MARKER = "_SUCCESS";

    private final Path root;
    private final Path buildsDirectory;

    private Bootstrap(Path root) {
        this.root = root;
        this.buildsDirectory = root.resolve(".workbook/tool");
    }

    public static void main(String[] args) throws InterruptedException, NoSuchAlgorithmException {
        try {
            new Bootstrap(Path.of(args[0])).buildIfStale();
        } catch (AccessDeniedException e) {
            exitWithError(
                    1,
                    "cannot build the tool: " + e.getFile()
                            + ": access denied. Work in a copy of the workbook that you can write to");
        } catch (IOException e) {
            exitWithError(1, "cannot build the tool: " + e.getMessage());
        }
    }

    private void buildIfStale() throws IOException, InterruptedException, NoSuchAlgorithmException {
        Files.createDirectories(buildsDirectory);
        try (FileChannel lock = FileChannel.open(buildsDirectory.resolve("lock"), CREATE, WRITE)) {
            lock.lock();
            // Take the timestamp first, so that a file saved during the build is newer than it.
            FileTime startTime = Files.getLastModifiedTime(Files.writeString(buildsDirectory.resolve("started"), "\n"));
            String name = hashSources();
            if (!Files.exists(buildsDirectory.resolve(name).resolve(SUCCESS_MARKER))) {
                removeOldBuilds();
                runMavenBuild(buildsDirectory.resolve(name));
            }
            // All names have the same length, so the file needs no truncation and is never read incomplete.
            Path stamp = Files.writeString(buildsDirectory.resolve("current"), name + "\n", CREATE, WRITE);
            Files.setLastModifiedTime(stamp, startTime);
        }
    }

    private String hashSources() throws IOException, NoSuchAlgorithmException {
        List<Path> sources = new ArrayList<>(List.of(root.resolve("pom.xml"), root.resolve("tooling/pom.xml")));
        for (Path project : listSubdirectories(root.resolve("tooling"))) {
            sources.add(project.resolve("pom.xml"));
            sources.addAll(listRecursively(project.resolve("src/main")));
        }
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        for (Path file : sources.stream().filter(Files::isRegularFile).toList()) {
            digest.update(root.relativize(file).toString().getBytes(UTF_8));
            digest.update(Files.readAllBytes(file));
        }
        return HexFormat.of().formatHex(digest.digest(), 0, 8);
    }

    private void runMavenBuild(Path target) throws IOException, InterruptedException {
        Path maven = findMaven();
        Path log = buildsDirectory.resolve("build.log");
        deleteRecursively(target);
        System.err.println("Building the workbook tool with Maven...");
        ProcessBuilder command = new ProcessBuilder(
                        maven.toString(),
                        "-Dtool.build=" + target.getFileName(),
                        "-B",
                        "-q",
                        "-f",
                        "tooling",
                        "-Ptool",
                        "package")
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        if (process.waitFor() != 0) {
            exitWithError(
                    1,
                    "Maven could not build the tool. It needs version 3.10 or newer, and network access on first use. See "
                            + log);
        }
        Files.createFile(target.resolve(SUCCESS_MARKER));
    }

    private static Path findMaven() {
        String name = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
        String home = System.getenv("MAVEN_HOME");
        String searchPath = home == null ? path : home + "/bin" + File.pathSeparator + path;
        for (String directory : searchPath.split(File.pathSeparator)) {
            File maven = new File(directory.replace("\"", ""), name);
            if (maven.isFile() && maven.canExecute()) {
                return maven.toPath().toAbsolutePath();
            }
        }
        throw exitWithError(
                2, "needs Maven 3.10 or newer to build itself, but mvn is neither on the path nor in MAVEN_HOME.");
    }

    private void removeOldBuilds() throws IOException {
        List<Path> newestFirst = listSubdirectories(buildsDirectory);
        newestFirst.sort(Comparator.comparingLong(build -> -build.toFile().lastModified()));
        for (Path build : newestFirst.stream().skip(MAX_OLD_BUILDS).toList()) {
            // Windows cannot rename a directory that is in use, so a running build is kept.
            Path renamedBuild = buildsDirectory.resolve("partial");
            deleteRecursively(renamedBuild);
            if (build.toFile().renameTo(renamedBuild.toFile())) {
                deleteRecursively(renamedBuild);
            }
        }
    }

    private static void deleteRecursively(Path directory) throws IOException {
        for (Path path : listRecursively(directory).reversed()) {
            Files.delete(path);
        }
    }

    private static List<Path> listSubdirectories(Path parent) throws IOException {
        try (Stream<Path> children = Files.list(parent)) {
            return new ArrayList<>(children.filter(Files::isDirectory).sorted().toList());
        }
    }

    private static List<Path> listRecursively(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.sorted().toList();
        }
    }

    private static Error exitWithError(int exitCode, String message) {
        System.err.println("workbook: " + message);
        System.exit(exitCode);
        return new AssertionError("System.exit returned");
    }
}
