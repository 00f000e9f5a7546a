package workbook.cli.source;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.cli.files.FileOperations;

/** Finds identifiers in Java source. It does not parse, so it also accepts source that does not compile. */
public final class IdentifierScanner {
    private static final String TEXT_BLOCK = "\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"\"\"";
    private static final String STRING = "\"(?:[^\"\\\\\n]++|\\\\.)*+\"?";
    private static final String CHARACTER = "'(?:[^'\\\\\n]|\\\\.\\w{0,4})'";
    private static final String COMMENT = "//[^\n]*|/\\*.*?(?:\\*/|\\z)";
    private static final Pattern LITERAL_OR_COMMENT =
            Pattern.compile(String.join("|", TEXT_BLOCK, STRING, CHARACTER, COMMENT), Pattern.DOTALL);
    private static final Pattern JAVADOC_LINK =
            Pattern.compile("@(?:link|linkplain|throws|see|value)[\\s*]+([\\w.]*(?:#\\w+(?:\\([^)]*\\))?)?)");
    private static final Pattern IDENTIFIER = Pattern.compile("\\p{javaJavaIdentifierPart}+");
    private static final Pattern UNQUALIFIED = Pattern.compile("(?<![.#\\w])\\w+");
    private static final Pattern TOP_LEVEL_TYPE = Pattern.compile(
            "(?m)^(?:(?:[a-z-]+|@\\w+)\\h+){0,6}?@?(?:class|interface|enum|record)\\s+(" + IDENTIFIER + ")");

    private static final Pattern DECLARED_OR_IMPORTED_TYPE =
            Pattern.compile("\\b(?:(?:class|interface|enum|record) |import (?:static )?[\\w.]+\\.)(\\w+)");

    private static final Pattern PACKAGE = Pattern.compile("\\bpackage ([\\p{javaJavaIdentifierPart}.]+);");
    private static final Pattern BRACE_OR_TYPE =
            Pattern.compile("[{}]|(?<![.\\w])(?:class|interface|enum|record) (" + IDENTIFIER + ")");

    /** A file that may be referenced, with the simple names of its top-level types. */
    private record Candidate(SourceFile file, Set<String> types) {
        static Candidate of(SourceFile file) {
            Set<String> types = new HashSet<>(findMatches(TOP_LEVEL_TYPE, 1, file.text()));
            types.add(file.getClassName().substring(file.getClassName().lastIndexOf('.') + 1));
            return new Candidate(file, types);
        }

        /** Whether {@code code}, whose identifiers are {@code names}, uses one of the types and can see its package. */
        boolean isReferencedIn(String code, Set<String> names) {
            return types.stream().filter(names::contains).anyMatch(type -> {
                String packageName = file.getPackageName();
                return Stream.of("package " + packageName + ";", packageName + ".*", packageName + "." + type)
                        .anyMatch(code::contains);
            });
        }

        /** Whether {@code code} uses a type by a name that none of its own declarations or imports shadows. */
        boolean isUnshadowedIn(String code) {
            return types.stream()
                    .anyMatch(type -> containsName(code, file.getPackageName() + "." + type)
                            || (containsName(code, type)
                                    && !findMatches(DECLARED_OR_IMPORTED_TYPE, 1, code)
                                            .contains(type)));
        }
    }

    private IdentifierScanner() {}

    /** Returns {@code text} with each comment replaced by a space. */
    public static String stripComments(String text) {
        return LITERAL_OR_COMMENT
                .matcher(text)
                .replaceAll(match -> match.group().startsWith("/") ? " " : Matcher.quoteReplacement(match.group()));
    }

    /** Returns {@code text} with a space for each character of its comments and literals, so no offset changes. */
    public static String blankCommentsAndLiterals(String text) {
        return LITERAL_OR_COMMENT.matcher(text).replaceAll(match -> " ".repeat(match.end() - match.start()));
    }

    /** Returns the package that {@code text} declares, or the empty string for the unnamed package. */
    public static String findPackage(String text) {
        Matcher declaration = PACKAGE.matcher(normalizeWhitespace(text));
        return declaration.find() ? declaration.group(1) : "";
    }

    /** Returns the simple names of the top-level types that {@code text} declares, in source order. */
    public static List<String> findTopLevelTypes(String text) {
        List<String> types = new ArrayList<>();
        int depth = 0;
        for (Matcher token = BRACE_OR_TYPE.matcher(normalizeWhitespace(text)); token.find(); ) {
            if (token.group(1) == null) {
                depth += token.group().equals("{") ? 1 : -1;
            } else if (depth == 0) {
                types.add(token.group(1));
            }
        }
        return types;
    }

    /** Returns {@code files} and the {@code candidates} that they may reference, transitively. */
    public static List<SourceFile> collectReferencedFiles(List<SourceFile> files, Collection<SourceFile> candidates) {
        return resolveReferences(files, candidates, (_, _) -> true, UnaryOperator.identity());
    }

    /**
     * Returns {@code files} and the files below {@code sourceRoot} that they reference, transitively. A file is matched
     * by its name alone, as on javac's source path, so an unreferenced file is never read.
     */
    public static List<SourceFile> resolveOnSourcePath(List<SourceFile> files, Path root, Path sourceRoot) {
        List<SourceFile> unreadFiles = FileOperations.findFiles(sourceRoot, ".java").stream()
                .map(file -> new SourceFile(FileOperations.toRelativePath(root, file), ""))
                .toList();
        return resolveReferences(
                files,
                unreadFiles,
                Candidate::isUnshadowedIn,
                file -> SourceFile.readFile(root, root.resolve(file.path())));
    }

    /** Whether {@code code} contains {@code name} as whole identifiers, and not as a member of another name. */
    private static boolean containsName(String code, String name) {
        return Pattern.compile("(?<![.\\w])" + Pattern.quote(name) + "\\b")
                .matcher(code)
                .find();
    }

    private static List<SourceFile> resolveReferences(
            List<SourceFile> files,
            Collection<SourceFile> candidates,
            BiPredicate<Candidate, String> filter,
            UnaryOperator<SourceFile> loader) {
        List<Candidate> remaining =
                new ArrayList<>(candidates.stream().map(Candidate::of).toList());
        files.forEach(
                file -> remaining.removeIf(candidate -> candidate.file().path().equals(file.path())));
        List<SourceFile> selected = new ArrayList<>(files);
        for (int i = 0; i < selected.size(); i++) {
            String code = normalizeWhitespace(selected.get(i).text());
            Set<String> names = findMatches(IDENTIFIER, 0, code);
            List<Candidate> referenced = remaining.stream()
                    .filter(candidate -> candidate.isReferencedIn(code, names) && filter.test(candidate, code))
                    .toList();
            referenced.forEach(candidate -> selected.add(loader.apply(candidate.file())));
            remaining.removeAll(referenced);
        }
        return selected;
    }

    /** Removes comments and literals, collapses whitespace, and removes spaces around dots and semicolons. */
    private static String normalizeWhitespace(String text) {
        return LITERAL_OR_COMMENT
                .matcher(text)
                .replaceAll(" ")
                .replaceAll("\\s+", " ")
                .replaceAll(" ?([.;]) ?", "$1");
    }

    /** Returns the simple names in the code and Javadoc links of {@code text}, which may require an import. */
    static Set<String> findUnqualifiedNames(String text) {
        String code = LITERAL_OR_COMMENT.matcher(text).replaceAll(match -> {
            Set<String> links =
                    match.group().startsWith("/**") ? findMatches(JAVADOC_LINK, 1, match.group()) : Set.of();
            return " " + String.join(" ", links).replace('$', ' ') + " ";
        });
        return findMatches(UNQUALIFIED, 0, code);
    }

    private static Set<String> findMatches(Pattern pattern, int group, String text) {
        return pattern.matcher(text).results().map(match -> match.group(group)).collect(Collectors.toSet());
    }
}
