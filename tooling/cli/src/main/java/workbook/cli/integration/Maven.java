package workbook.cli.integration;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import workbook.cli.files.FileOperations;
import workbook.kit.InvalidInputException;
import workbook.kit.RunFailedException;

/** Runs the user's Maven installation, which has their repository and proxy settings. */
public final class Maven {
    /** Matches coordinates in a Maven error, such as {@code org.scala-lang:scala-library:jar:2.13.16}. */
    private static final Pattern MISSING_ARTIFACT = Pattern.compile("([\\w.-]+:[\\w.-]+):(?:jar|pom):(\\d[\\w.-]*\\w)");

    private static final String WORKBOOK_GROUP_ID = "workbook";

    private Maven() {}

    /** Runs Maven quietly in {@code directory} on the current JDK, writes its output to {@code log}, and returns its exit code. */
    public static int run(Path directory, Path log, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(findExecutable().toString(), "-B", "-q")
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process maven = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(maven::destroy));
        return maven.onExit().join().exitValue();
    }

    /** Copies the runtime dependencies of {@code project} to {@code directory}. */
    static void fetchLibraries(Path root, Path project, Path directory, Path log) throws IOException {
        // Use relative paths, because mvn.cmd interprets shell metacharacters in an absolute path.
        int exitCode = run(
                root,
                log,
                "-U",
                "-f",
                FileOperations.toRelativePath(root, project),
                "org.apache.maven.plugins:maven-dependency-plugin:copy-dependencies",
                "-DincludeScope=runtime",
                "-DoutputDirectory=" + FileOperations.toRelativePath(project, directory));
        if (exitCode != 0) {
            throw new RunFailedException("Maven could not fetch "
                    + findMissingArtifact(new String(Files.readAllBytes(log), StandardCharsets.UTF_8)) + ", which "
                    + FileOperations.getFileName(project) + " needs. The first use requires network access. See "
                    + log);
        }
    }

    static String findMissingArtifact(String log) {
        Matcher matcher = MISSING_ARTIFACT.matcher(log);
        return matcher.results()
                .filter(artifact -> !artifact.group(1).startsWith(WORKBOOK_GROUP_ID))
                .map(artifact -> artifact.group(1) + ":" + artifact.group(2))
                .findFirst()
                .orElse("a library");
    }

    private static Path findExecutable() {
        String name = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
        Stream<String> home = Stream.ofNullable(System.getenv("MAVEN_HOME")).map(directory -> directory + "/bin");
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
        return Stream.concat(home, Stream.of(path.split(File.pathSeparator, -1)))
                .map(directory -> new File(directory.replace("\"", ""), name))
                .filter(maven -> maven.isFile() && maven.canExecute())
                .map(maven -> maven.toPath().toAbsolutePath())
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "needs Maven 3.10 or newer, but mvn is neither on the path nor in MAVEN_HOME"));
    }
}
