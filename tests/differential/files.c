#include "show.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static char to[16];

static void descriptors(void)
{
    struct stat status;
    NUMBER(open("missing", O_RDONLY)), NUMBER(open("", O_RDONLY)), NUMBER(close(99));
    int file = creat("a", 0600);
    NUMBER(write(file, "hello", 5)), NUMBER(write(file, "", 0)), NUMBER(read(file, to, 1));
    NUMBER(lseek(file, 8, SEEK_SET)), NUMBER(write(file, "!", 1)),
        NUMBER(lseek(file, -20, SEEK_CUR));
    NUMBER(fstat(file, &status)), NUMBER(status.st_size), NUMBER(status.st_mode);
    NUMBER(fsync(file)), NUMBER(isatty(file)), NUMBER(close(file)), NUMBER(close(file));
    NUMBER(open("a", O_CREAT | O_EXCL | O_WRONLY, 0600)), NUMBER(open("a/b", O_RDONLY));
    file = open("a", O_RDWR | O_APPEND);
    NUMBER(write(file, "end", 3)), NUMBER(lseek(file, 0, SEEK_SET)),
        NUMBER(read(file, to, sizeof to));
    BYTES(to), NUMBER(read(file, to, 1)), NUMBER(ftruncate(file, 2)),
        NUMBER(lseek(file, 0, SEEK_END));
    FILE *stream = fdopen(file, "a");
    NUMBER(fputs("y", stream)), NUMBER(fclose(stream));
    NUMBER(access("a", R_OK)), NUMBER(access("b", F_OK)), NUMBER(lstat("a", &status)),
        NUMBER(status.st_size);
}

static void names(void)
{
    struct stat status;
    NUMBER(mkdir("d", 0755)), NUMBER(mkdir("d", 0755)), NUMBER(fclose(fopen("d/../d/é b", "w")));
    NUMBER(stat("d/", &status)), NUMBER(S_ISDIR(status.st_mode)), NUMBER(stat("a/", &status));
    NUMBER(rename("a", "d/é b")), NUMBER(rename("a", "b")), NUMBER(rmdir("d")), NUMBER(unlink("d"));
    NUMBER(-!fopen("d", "w")), NUMBER(-!opendir("d/é b")), NUMBER(-!fopen("d/é b", "wx"));
    DIR *folder = opendir("d");
    for (int round = 0; round < 2; round++, rewinddir(folder))
        for (struct dirent *entry; (entry = readdir(folder));)
            if (*entry->d_name != '.')
                TEXT(entry->d_name), NUMBER(entry->d_type == DT_REG);
    NUMBER(closedir(folder)), NUMBER(mkdir("e", 0700)), NUMBER(remove("e")), NUMBER(remove("e"));
}

static void streams(void)
{
    const char *name = tmpnam(NULL);
    NUMBER(fclose(fopen(name, "w"))), NUMBER(remove(name));

    FILE *stream = tmpfile();
    NUMBER(setvbuf(stream, NULL, _IOLBF, 64)), NUMBER(fputs("one\n\ntwo", stream)), rewind(stream);
    TEXT(fgets(to, 1, stream)), TEXT(fgets(to, 3, stream)), NUMBER(ungetc('N', stream));
    char *line = NULL;
    size_t size = 0;
    NUMBER(getdelim(&line, &size, 'w', stream)), TEXT(line), NUMBER(getline(&line, &size, stream));
    NUMBER(feof(stream) != 0), NUMBER(getline(&line, &size, stream)), free(line), fclose(stream);

    stream = open_memstream(&line, &size);
    NUMBER(fputs("in memory", stream) >= 0), fclose(stream), TEXT(line), NUMBER(size), free(line);

    stream = fopen("d/é b", "r");
    NUMBER(fputc('x', stream)), NUMBER(ferror(stream) != 0), NUMBER(fread(to, 2, 4, stream));
    NUMBER(fread(to, 0, 4, stream)), NUMBER(fwrite(to, 0, 4, stdout)), fclose(stream);
    NUMBER(freopen("d/é b", "r", stdin) == stdin), NUMBER(getchar());
    NUMBER(freopen("log", "w", stdout) == stdout), NUMBER(putchar('p'));
    fputs("flushed at exit", fopen("left open", "w"));
}

int main(void)
{
    descriptors(), names(), streams();
}
