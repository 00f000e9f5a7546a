package workbook.cli.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Sorts imports and removes unused ones, which would disclose part of the answer in a starter. */
final class ImportOrganizer {
    private static final Pattern IMPORT = Pattern.compile("import (.+);");

    private ImportOrganizer() {}

    /** Joins {@code lines}, keeping only the used imports among their own and {@code candidates}. */
    static String organizeImports(List<String> lines, List<String> candidates) {
        SortedSet<String> imports = new TreeSet<>(candidates);
        int packageLineIndex = 0;
        while (packageLineIndex < lines.size() && !lines.get(packageLineIndex).startsWith("package ")) {
            packageLineIndex++;
        }
        int headerEnd = packageLineIndex < lines.size() ? packageLineIndex + 1 : 0;
        int bodyStart = headerEnd;
        for (; bodyStart < lines.size(); bodyStart++) {
            Matcher line = IMPORT.matcher(lines.get(bodyStart));
            if (line.matches()) {
                imports.add(line.group(1));
            } else if (!lines.get(bodyStart).isBlank()) {
                break;
            }
        }
        String body = String.join("\n", lines.subList(bodyStart, lines.size()));
        Set<String> usedNames = IdentifierScanner.findUnqualifiedNames(body);
        imports.removeIf(name -> !name.endsWith("*") && !usedNames.contains(name.substring(name.lastIndexOf('.') + 1)));

        List<String> blocks = new ArrayList<>(List.of(
                String.join("\n", lines.subList(0, headerEnd)),
                formatImportBlock(imports, true),
                formatImportBlock(imports, false),
                body));
        blocks.removeIf(String::isEmpty);
        return String.join("\n\n", blocks) + "\n";
    }

    private static String formatImportBlock(SortedSet<String> imports, boolean isStatic) {
        return imports.stream()
                .filter(name -> name.startsWith("static ") == isStatic)
                .map(name -> "import " + name + ";")
                .collect(Collectors.joining("\n"));
    }
}
