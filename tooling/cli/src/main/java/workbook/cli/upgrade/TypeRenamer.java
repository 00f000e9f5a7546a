package workbook.cli.upgrade;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import workbook.cli.source.SourceFile;

/**
 * Renames the top-level types that one file uses, and corrects its imports and its path. It reads tokens and does not
 * parse, so a syntax error hides no name from it. Not thread-safe.
 */
final class TypeRenamer {
    private static final String QUALIFIED_NAME =
            "[\\p{L}_$][\\p{L}\\p{N}_$]*+(?:\\s*+\\.\\s*+(?:[\\p{L}\\p{N}_$]++|\\*))*+";
    private static final Pattern NAME = Pattern.compile("(?<![\\p{L}\\p{N}_$])" + QUALIFIED_NAME);
    private static final Pattern HEADER_LINE =
            Pattern.compile("\\b(package|import)\\s+(?:static\\s+)?(" + QUALIFIED_NAME + ")\\s*;?");
    private static final Pattern DECLARATION = Pattern.compile("\\b(?:class|interface|enum|record)\\s+(\\w+)");

    private final SourceFile file;
    private final Map<String, String> newNames;
    private final String code;
    private final String packageName;
    private final List<MatchResult> header;
    private final TextEdits edits = new TextEdits();

    /** The old qualified name behind each simple name that the file may use for a renamed type. */
    private final Map<String, String> oldTypesInScope = new HashMap<>();

    /** The simple names that have another meaning in the file, so that a new type with such a name is qualified. */
    private final Set<String> reservedNames = new HashSet<>();

    private TypeRenamer(SourceFile file, Map<String, String> newNames) {
        this.file = file;
        this.newNames = newNames;
        this.code = SourceText.extractCode(file.text());
        this.packageName = getQualifier(file.getClassName());
        this.header = HEADER_LINE.matcher(code).results().toList();
    }

    /**
     * Returns {@code file} with the types in {@code newNames} renamed.
     *
     * @param ownTypes the qualified names of the student's own classes, which keep their names
     */
    static SourceFile renameTypes(SourceFile file, Map<String, String> newNames, Set<String> ownTypes) {
        TypeRenamer renamer = new TypeRenamer(file, newNames);
        renamer.resolveSimpleNames(ownTypes);
        renamer.renameImports();
        renamer.renameUses();
        String oldPath = file.getClassName().replace('.', '/') + ".java";
        String newPath =
                newNames.getOrDefault(file.getClassName(), file.getClassName()).replace('.', '/') + ".java";
        return new SourceFile(file.path().replace(oldPath, newPath), renamer.edits.applyTo(file.text()));
    }

    /** Follows Java's order: a declaration shadows an import, which shadows the package and the wildcard imports. */
    private void resolveSimpleNames(Set<String> ownTypes) {
        Set<String> imports = header.stream().map(TypeRenamer::getHeaderName).collect(Collectors.toSet());
        Map<String, String> scope = new HashMap<>();
        for (Set<String> types : List.of(newNames.keySet(), ownTypes)) {
            types.stream()
                    .filter(type ->
                            getQualifier(type).equals(packageName) || imports.contains(getQualifier(type) + ".*"))
                    .forEach(type -> scope.put(getSimpleName(type), type));
        }
        imports.forEach(type -> scope.put(getSimpleName(type), type));
        DECLARATION.matcher(code).results().forEach(found -> scope.put(found.group(1), ""));
        scope.put(getSimpleName(file.getClassName()), file.getClassName());
        scope.forEach((simpleName, type) -> {
            if (newNames.containsKey(type)) {
                oldTypesInScope.put(simpleName, type);
            }
        });
        NAME.matcher(code)
                .results()
                .forEach(name -> reservedNames.add(name.group().split("\\W", 2)[0]));
        reservedNames.addAll(scope.keySet());
        reservedNames.removeAll(oldTypesInScope.keySet());
    }

    private void renameImports() {
        for (MatchResult line : header) {
            String name = getHeaderName(line);
            if (newNames.containsKey(name) && needsQualifiedName(name)) {
                edits.replaceRange(line.start(), line.end(), "");
            } else {
                renameQualifiedName(line.start(2), line.group(2));
            }
        }
    }

    private void renameUses() {
        int bodyStart = header.isEmpty() ? 0 : header.getLast().end();
        SortedSet<String> addedImports = new TreeSet<>();
        NAME.matcher(code).region(bodyStart, code.length()).results().forEach(name -> {
            String simpleName = name.group().split("[\\s.]", 2)[0];
            String oldType = oldTypesInScope.get(simpleName);
            if (oldType == null) {
                renameQualifiedName(name.start(), name.group());
                return;
            }
            String newType = getNewName(oldType);
            boolean qualified = needsQualifiedName(oldType);
            edits.replaceRange(
                    name.start(), name.start() + simpleName.length(), qualified ? newType : getSimpleName(newType));
            boolean imported =
                    header.stream().anyMatch(line -> getHeaderName(line).equals(oldType));
            if (!qualified && !imported && !getQualifier(newType).equals(packageName)) {
                addedImports.add(newType);
            }
        });
        if (!addedImports.isEmpty()) {
            String prefix = (file.text().contains("\r\n") ? "\r\n" : "\n") + "import ";
            String lines =
                    addedImports.stream().map(type -> prefix + type + ";").collect(Collectors.joining());
            edits.replaceRange(bodyStart, bodyStart, lines);
        }
    }

    /** Renames the prefix of {@code name}, which begins at {@code start}, that is an old type's qualified name. */
    private void renameQualifiedName(int start, String name) {
        for (int end = name.length(); end > 0 && name.startsWith("workbook"); end = name.lastIndexOf('.', end - 1)) {
            String prefix = name.substring(0, end).replaceAll("\\s", "");
            if (newNames.containsKey(prefix)) {
                edits.replaceRange(start, start + end, getNewName(prefix));
                return;
            }
        }
    }

    private boolean needsQualifiedName(String oldType) {
        String simpleName = getSimpleName(getNewName(oldType));
        return !oldType.equals(file.getClassName()) && !simpleName.equals("*") && reservedNames.contains(simpleName);
    }

    private String getNewName(String oldType) {
        return newNames.getOrDefault(oldType, oldType);
    }

    private static String getHeaderName(MatchResult line) {
        return line.group(2).replaceAll("\\s", "");
    }

    private static String getQualifier(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    private static String getSimpleName(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
