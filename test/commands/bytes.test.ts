import { scripts } from "../support/run.js";

scripts([
  [
    "od: types share their columns",
    "printf 'ab\\0\\n\\377 xyz\\177q' | od -An -t x1z -c -a -td2 -tu4",
    "  61  62  00  0a  ff  20  78  79  7a  7f  71                      >ab... xyz.q<\n   a   b  \\0  \\n 377       x   y   z 177   q\n   a   b nul  nl del  sp   x   y   z del   q\n   25185    2560    8447   31096   32634     113\n       167797345      2037915903         7438202\n",
  ],
  [
    "od: by default octal words, with a star for repeats",
    "head -c 70 /dev/zero | od; od < /dev/null",
    "0000000 000000 000000 000000 000000 000000 000000 000000 000000\n*\n0000100 000000 000000 000000\n0000106\n0000000\n",
  ],
  [
    "od: a stretch of the joined files",
    "printf abc > a; printf defgh > b; od -Ax -j2 -N5 -w2 -c a b; od -j9 a; od -c a +1; od nope; echo $?",
    {
      stdout: "000002   c   d\n000004   e   f\n000006   g\n000007\n0000001   b   c\n0000003\n1\n",
      stderr: "od: cannot skip past end of combined input\nod: nope: No such file or directory\n",
      exitCode: 0,
    },
  ],
  [
    "od: wide and big-endian numbers",
    "printf '\\1\\2\\3\\4\\5\\6\\7\\377\\11' | od -Ad --endian=big -tx2 -td8 -to4",
    "0000000  0102  0304  0506  07ff  0900\n              72623859790383103      648518346341351424\n        00100401404 00501403777 01100000000\n0000009\n",
  ],
  [
    "od: floats and strings",
    "printf '\\0\\0\\300\\77\\315\\314\\314\\75' | od -f -tfD; printf 'ab\\0hello\\0\\1world\\0' | od -S3",
    "0000000             1.5             0.1\n                  5.238690728502464e-11\n0000010\n0000003 hello\n0000012 world\n",
  ],
  [
    "hexdump: each preset",
    "for o in -b -c -C -d -o -x ''; do printf 'hi\\n\\0\\377' | hexdump $o; done",
    "0000000 150 151 012 000 377                                            \n0000005\n0000000   h   i  \\n  \\0 377                                            \n0000005\n00000000  68 69 0a 00 ff                                    |hi...|\n00000005\n0000000   26984   00010   00255                                        \n0000005\n0000000  064550  000012  000377                                        \n0000005\n0000000    6968    000a    00ff                                        \n0000005\n0000000 6968 000a 00ff                         \n0000005\n",
  ],
  [
    "hexdump: repeats, skipping and length",
    "head -c 50 /dev/zero > z; hd z; hexdump -C -s 4 -n 32 z; hexdump -v -n 32 z; hexdump -C /dev/null",
    "00000000  00 00 00 00 00 00 00 00  00 00 00 00 00 00 00 00  |................|\n*\n00000030  00 00                                             |..|\n00000032\n00000004  00 00 00 00 00 00 00 00  00 00 00 00 00 00 00 00  |................|\n*\n00000024\n0000000 0000 0000 0000 0000 0000 0000 0000 0000\n0000010 0000 0000 0000 0000 0000 0000 0000 0000\n0000020\n",
  ],
  [
    "hexdump: formats",
    'printf \'abc\\ndef\' > f; hexdump -e \'"%_ad: " 4/1 "%02X " "|"\' -e \'"%_u," \' -e \'"\\n"\' f; hexdump -ve \'/1 "%d "\' f; hexdump -n4 -e \'"%08x\\n"\' f; hexdump -e \'"%y"\' f',
    {
      stdout: "0: 61 62 63 0A|a,b,c,lf,\n4: 64 65 66   |d,e,f,,\n97 98 99 10 100 101 102 0a636261\n",
      stderr: "hexdump: bad conversion character %y\n",
      exitCode: 1,
    },
  ],
  [
    "xxd: layouts",
    "seq 9 > f; xxd f; xxd -c5 -g3 -u -l7 f; xxd -b -l7 f; xxd -e f; xxd -s-3 -o 16 -d f; xxd -g0 -s 0x10 f; xxd -ps -c4 -l6 f; xxd -p -c0 f",
    "00000000: 310a 320a 330a 340a 350a 360a 370a 380a  1.2.3.4.5.6.7.8.\n00000010: 390a                                     9.\n00000000: 310A32 0A33  1.2.3\n00000005: 0A34         .4\n00000000: 00110001 00001010 00110010 00001010 00110011 00001010  1.2.3.\n00000006: 00110100                                               4\n00000000: 0a320a31 0a340a33 0a360a35 0a380a37  1.2.3.4.5.6.7.8.\n00000010:     0a39                             9.\n00000031: 0a39 0a                                  .9.\n00000010: 390a                              9.\n310a320a\n330a\n310a320a330a340a350a360a370a380a390a\n",
  ],
  [
    "xxd: C arrays",
    "seq 7 > 1.txt; xxd -i 1.txt; xxd -i -C -n v -l2 1.txt; xxd -i -u -l2 < 1.txt",
    "unsigned char __1_txt[] = {\n  0x31, 0x0a, 0x32, 0x0a, 0x33, 0x0a, 0x34, 0x0a, 0x35, 0x0a, 0x36, 0x0a,\n  0x37, 0x0a\n};\nunsigned int __1_txt_len = 14;\nunsigned char V[] = {\n  0x31, 0x0a\n};\nunsigned int V_LEN = 2;\n  0X31, 0X0A\n",
  ],
  [
    "xxd: runs of zeros",
    "for n in 32 48 64 70 96; do head -c $n /dev/zero | xxd -a | cut -c1-9 | xargs -d '\\n'; done",
    "00000000: 00000010:\n00000000: 00000010: 00000020:\n00000000: * 00000030:\n00000000: * 00000040:\n00000000: * 00000050:\n",
  ],
  [
    "xxd: reverting and patching",
    "seq 20 | xxd | xxd -r | cksum; echo '68 6 9 0a' | xxd -r -p; echo abcdef > f; echo '2: 5858  zz' | xxd -r - f; cat f; echo '3: 41' | xxd -r | od -c; xxd nope; echo $?",
    {
      stdout: "1458715628 51\nhi\nabXXef\n0000000  \\0  \\0  \\0   A\n0000004\n2\n",
      stderr: "xxd: nope: No such file or directory\n",
      exitCode: 0,
    },
  ],
  [
    "base64: wrapping and faults",
    "seq 12 | base64 -w 10; echo YQ==Yg== | base64 -d; for t in YQ 'YW*Jj' YWJj=; do echo $t | base64 -d; echo \" $?\"; done; echo 'YW*Jj' | base64 -di",
    {
      stdout: "MQoyCjMKNA\no1CjYKNwo4\nCjkKMTAKMT\nEKMTIK\naba 1\na 1\nabc 1\nabc",
      stderr: "base64: invalid input\nbase64: invalid input\nbase64: invalid input\n",
      exitCode: 0,
    },
  ],
  [
    "base32: every length",
    "for t in '' a ab abc abcd abcde; do printf %s \"$t\" | base32 | tee e; base32 -d e; done; echo ME | base32 -d; echo $?",
    {
      stdout: "ME======\naMFRA====\nabMFRGG===\nabcMFRGGZA=\nabcdMFRGGZDF\nabcde1\n",
      stderr: "base32: invalid input\n",
      exitCode: 0,
    },
  ],
  [
    "base64 and base32: across chunks",
    "seq 40000 > f; base64 f | cksum; base32 -w7 f | cksum; base64 f | base64 -d | base32 | base32 -d | cmp - f",
    "2675610163 309208\n1866674976 418551\n",
  ],
  [
    "checksums: each algorithm",
    "echo hi > f; for a in crc bsd sysv md5 sha1 sha224; do cksum -a $a f; done; sha256sum -b f; sha384sum --tag f; sha512sum < f | cksum; b2sum f | cksum",
    "1479881546 3 f\n32856     1 f\n219 1 f\nMD5 (f) = 764efa883dda1e11db47671c4a3bbd9e\nSHA1 (f) = 55ca6286e3e4f4fba5d0448333fa99fc5a404a73\nSHA224 (f) = 0689e590864cee67b037c8f4c390a75a192bb01160cc9c21374afb12\n98ea6e4f216f2fb4b69fff9b3a44842c38686ca685f3f55dc48c5d3fb1107be4 *f\nSHA384 (f) = 4284b5694ca6c0d2cf4789a0b95ac8025c818de52304364be7cd2981b2d2edc685b322277ec25819962413d8c9b2c1f5\n352683179 132\n3017307229 132\n",
  ],
  [
    "checksums: checking",
    "echo 1 > a; echo 2 > b; echo 3 > 'c\\d'; md5sum a b 'c\\d' | tee s; md5sum -c s; echo x > a; rm b; echo junk >> s; md5sum -cw s; echo $?; md5sum -c --status --ignore-missing s; echo $?; sha1sum -c s",
    {
      stdout:
        "b026324c6904b2a9cb4b88d6d61c81d1  a\n26ab0db90d72e28ad0ba1e22ee510510  b\n\\6d7fce9fee471194aa8b5b6e47267f03  c\\\\d\na: OK\nb: OK\nc\\d: OK\na: FAILED\nb: FAILED open or read\nc\\d: OK\n1\n1\n",
      stderr:
        "md5sum: b: No such file or directory\nmd5sum: s: 4: improperly formatted MD5 checksum line\nmd5sum: WARNING: 1 line is improperly formatted\nmd5sum: WARNING: 1 listed file could not be read\nmd5sum: WARNING: 1 computed checksum did NOT match\nsha1sum: s: no properly formatted checksum lines found\n",
      exitCode: 1,
    },
  ],
  [
    "checksums: lists that are tagged or end in CRLF",
    "echo 1 > a; sha1sum --tag a | cksum -c; sha1sum a | sed 's/$/\\r/' | sha1sum -c; md5sum --quiet a",
    {
      stdout: "a: OK\na: OK\n",
      stderr:
        "md5sum: the --quiet option is meaningful only when verifying checksums\nTry 'md5sum --help' for more information.\n",
      exitCode: 1,
    },
  ],
]);
