package workbook.cli.upgrade;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workbook.cli.files.ContentHasher;
import workbook.cli.files.FileOperations;
import workbook.cli.source.SourceFile;

/** The contents of {@link #FILE}, whose header describes the format. Immutable once it is read. */
public final class RenameTable {
    /** The table's path, relative to the workbook's root. */
    public static final String FILE = "tooling/renames.txt";

    /** The parameter count that stands for a field, an enum constant or a nested type. */
    static final int NOT_A_METHOD = -1;

    private static final Pattern TYPE_NAME = Pattern.compile("\\b[A-Z][a-z]\\w*");
    private static final Pattern OVERRIDE = Pattern.compile("@Override\\b[^(]{0,200}?(\\w+)\\s*\\(");

    private final Map<String, String> newTypeNames = new HashMap<>();
    private final Map<String, String> starterFingerprints = new HashMap<>();

    /** Keyed by {@code NewType#oldMember}, then by parameter count. */
    private final Map<String, Map<Integer, String>> newMemberNames = new HashMap<>();

    /** The new simple names of the types that had a member, by that member's old name. */
    private final Map<String, Set<String>> ownersByOldMember = new HashMap<>();

    private RenameTable() {}

    /** Returns an empty table if the workbook at {@code root} has none. */
    public static RenameTable read(Path root) {
        RenameTable table = new RenameTable();
        if (Files.exists(root.resolve(FILE))) {
            FileOperations.readText(root.resolve(FILE))
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(line -> table.addRow(List.of(line.split(" "))));
        }
        return table;
    }

    private void addRow(List<String> columns) {
        String oldType = columns.get(0);
        String newType = columns.get(1);
        if (!oldType.equals(newType)) {
            newTypeNames.put(oldType, newType);
        }
        for (String column : columns.subList(2, columns.size())) {
            String[] parts = column.split("[/=]", -1);
            if (parts[0].equals("@starter")) {
                starterFingerprints.put(oldType, parts[1]);
            } else {
                ownersByOldMember
                        .computeIfAbsent(parts[0], _ -> new HashSet<>())
                        .add(newType.substring(newType.lastIndexOf('.') + 1));
                newMemberNames
                        .computeIfAbsent(newType + "#" + parts[0], _ -> new TreeMap<>())
                        .put(parts.length == 3 ? Integer.parseInt(parts[1]) : NOT_A_METHOD, parts[parts.length - 1]);
            }
        }
    }

    /** Returns the new qualified name of each renamed top-level type or {@code package.*}, by its old name. */
    Map<String, String> getNewTypeNames() {
        return Map.copyOf(newTypeNames);
    }

    /** Returns the new names of {@code newType}'s members called {@code oldMember}, by parameter count. */
    Map<Integer, String> getNewMemberNames(String newType, String oldMember) {
        return newMemberNames.getOrDefault(newType + "#" + oldMember, Map.of());
    }

    /** Whether {@code text} overrides a method, or names a nested type, that was renamed in a type that it names. */
    boolean mayUseOldMember(String text) {
        String code = SourceText.extractCode(text);
        Set<String> typeNames =
                TYPE_NAME.matcher(code).results().map(MatchResult::group).collect(Collectors.toSet());
        return Stream.concat(
                        typeNames.stream(), OVERRIDE.matcher(code).results().map(found -> found.group(1)))
                .flatMap(member -> ownersByOldMember.getOrDefault(member, Set.of()).stream())
                .anyMatch(typeNames::contains);
    }

    /** Whether a top-level type called {@code name} was renamed or moved. */
    public boolean isOldType(String name) {
        return newTypeNames.containsKey(name);
    }

    /** Whether an exercise of the earlier release owned {@code oldType}. */
    boolean isExerciseClass(String oldType) {
        return starterFingerprints.containsKey(oldType);
    }

    /** Whether {@code file} is an unedited starter of the earlier release. */
    boolean isOldStarter(SourceFile file) {
        return new ContentHasher()
                .update(SourceText.toComparable(file.text()))
                .toHexDigest()
                .equals(starterFingerprints.get(file.getClassName()));
    }
}
