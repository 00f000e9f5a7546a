package workbook.cluster.internal.code;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Loads one application's classes on an executor. They take precedence over the parent's classes of the same name, so
 * that a submitted exercise file is not replaced by the worker's version of it. Thread-safe.
 */
public final class ArchiveClassLoader extends ClassLoader {
    private final Map<String, byte[]> classFiles = new HashMap<>();

    ArchiveClassLoader(byte[] archive, ClassLoader parent) throws IOException {
        super(parent);
        try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(archive))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                classFiles.put(entry.getName(), in.readAllBytes());
            }
        }
    }

    /** Returns the archive of {@code classFiles}, whose keys are binary class names. */
    public static byte[] createArchive(Map<String, byte[]> classFiles) throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(archive)) {
            for (Map.Entry<String, byte[]> classFile : classFiles.entrySet()) {
                out.putNextEntry(new ZipEntry(classFile.getKey()));
                out.write(classFile.getValue());
            }
        }
        return archive.toByteArray();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] classFile = classFiles.get(name);
        if (classFile == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded == null ? defineClass(name, classFile, 0, classFile.length) : loaded;
    }
}
