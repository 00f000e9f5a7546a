package workbook.cli.selfcheck;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.cli.catalogue.Workbook;
import workbook.cli.files.FileOperations;

/** Check 6 for documentation: the snippets, links and commands in a Markdown file are valid. */
final class DocumentationCheck {
    private static final Pattern SOURCE_MARKER = Pattern.compile("^<!-- from: (\\S+) -->$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)[^)]*\\)");
    private static final Pattern INLINE_COMMAND = Pattern.compile("`\\./workbook( [^`]*|)`");
    private static final Pattern TYPED_COMMAND = Pattern.compile("^(?:\\$ |time |\\w+=\\S+ )*\\./workbook( .*|)$");
    private static final Pattern NAMED_TEST = Pattern.compile("-Dtest=(\\w+)");

    private final Workbook workbook;
    private final DocumentedCommandCheck commands;

    DocumentationCheck(Workbook workbook, DocumentedCommandCheck commands) {
        this.workbook = workbook;
        this.commands = commands;
    }

    void checkDocument(Path file, Findings findings) {
        String name = FileOperations.toRelativePath(workbook.getRoot(), file);
        findings.runCheck(6, "the snippets, links and commands in " + name + " are valid", problems -> {
            MarkdownDocument document = MarkdownDocument.parseFile(file);
            for (MarkdownDocument.Line line : document.lines()) {
                Stream<Optional<String>> results = Stream.concat(
                        findMatches(NAMED_TEST, line.text()).map(this::checkTestExists),
                        line.isCode() ? checkCodeLine(line.text()) : checkProseLine(document, line));
                results.flatMap(Optional::stream)
                        .forEach(problem -> problems.add(name + ":" + line.number() + ": " + problem));
            }
        });
    }

    private Stream<Optional<String>> checkCodeLine(String text) {
        return findMatches(TYPED_COMMAND, text).map(arguments -> commands.findProblem(arguments, !text.endsWith("\\")));
    }

    private Stream<Optional<String>> checkProseLine(MarkdownDocument document, MarkdownDocument.Line line) {
        return Stream.of(
                        findMatches(SOURCE_MARKER, line.text())
                                .map(path -> checkSnippet(document.getCodeAfter(line), path)),
                        findMatches(LINK, line.text().replaceAll("`[^`]*`", "")).map(link -> checkLink(document, link)),
                        findMatches(INLINE_COMMAND, line.text())
                                .map(arguments -> commands.findProblem(arguments, false)))
                .flatMap(results -> results);
    }

    private Optional<String> checkSnippet(String snippet, String path) {
        Path source = workbook.getRoot().resolve(path);
        if (snippet.isEmpty()) {
            return Optional.of("no code block follows this marker");
        }
        if (path.startsWith("solutions/")) {
            return Optional.of("a snippet from solutions/ would disclose an answer");
        }
        if (!Files.isRegularFile(source)) {
            return Optional.of("the snippet's source file " + path + " does not exist");
        }
        String remaining = FileOperations.readText(source)
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
        // An ellipsis line matches any number of omitted lines.
        for (String part : snippet.split("(?m)^(// )?\\.\\.\\.$", -1)) {
            int index = remaining.indexOf(part.strip());
            if (index < 0) {
                return Optional.of("the snippet is not in " + path);
            }
            remaining = remaining.substring(index + part.strip().length());
        }
        return Optional.empty();
    }

    private static Stream<String> findMatches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }

    /** Documented Maven commands set {@code failIfNoSpecifiedTests=false}, so a wrong {@code name} would pass. */
    private Optional<String> checkTestExists(String name) {
        String file = name + ".java";
        return FileOperations.findFiles(workbook.getRoot(), file).stream()
                        .map(FileOperations::getFileName)
                        .anyMatch(file::equals)
                ? Optional.empty()
                : Optional.of("the test class " + name + " does not exist");
    }

    private static Optional<String> checkLink(MarkdownDocument document, String target) {
        URI uri;
        try {
            uri = new URI(target);
        } catch (URISyntaxException e) {
            return Optional.of("the link " + target + " is malformed");
        }
        if (uri.isAbsolute()) {
            return Optional.empty();
        }
        Path file = uri.getPath().isEmpty() ? document.file() : document.file().resolveSibling(uri.getPath());
        boolean valid = Files.exists(file)
                && (uri.getFragment() == null
                        || !FileOperations.getFileName(file).endsWith(".md")
                        || MarkdownDocument.parseFile(file).getAnchors().contains(uri.getFragment()));
        return valid ? Optional.empty() : Optional.of("the link " + target + " is broken");
    }
}
