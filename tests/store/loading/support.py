"""Small vocabularies in the layout of the real ones, and a way to look into a database."""

from rmotif.store.connection import connect

VOCABULARIES = {
    "enzyme.dat": """\
CC   ENZYME nomenclature database
CC   Release of 01-Jan-2020
//
ID   1.1.1.1
DE   Alcohol dehydrogenase.
DR   P00327, ADH1E_HORSE;
//
ID   1.1.1.2
DE   A long name with 3-
DE   oxo in it.
//
ID   1.1.1.5
DE   Transferred entry: 1.1.1.303 and
DE   1.1.1.304.
//
ID   1.1.1.74
DE   Deleted entry.
//
ID   1.1.1.n9
DE   Transferred entry: 1.1.1.1.
//
""",
    "enzclass.txt": "-----\nRelease:     02-Feb-2020\n-----\n\n1. -. -.-  Oxidoreductases.\n1.14.13.-    With NADH.\n",
    "entry.list": "ENTRY_AC\tENTRY_TYPE\tENTRY_NAME\nIPR000001\tDomain\tFirst, a domain\nIPR000002\tFamily\tSecond\n",
    "ParentChildTreeFile.txt": "IPR000001::A::\n--IPR000002::B::\n----IPR000003::C::\n--IPR000004::D::\n",
    "interpro2go": "!date: 2020/03/04\nInterPro:IPR000001 First > GO:an activity ; GO:0004022\n",
    "ec2go": "!version date: 2020/03/05\nEC:1.1 > GO:a class ; GO:0016614\nEC:1.1.1.1 > GO:an activity ; GO:0004022\n",
}


def query(database, sql):
    with connect(database.path) as connection:
        return connection.execute(sql).fetchall()
