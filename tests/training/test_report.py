from handcue.training import report


def test_text_stays_text_in_a_report(tmp_path):
    text = "<script>x</script>"
    thumbnail = report.Thumbnail(b"", text, text)
    report.write(
        tmp_path / "page.html", text, [report.Section(text, text, report.Table([text], [[text]]), [], [thumbnail])]
    )
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<script>" not in page and page.count("&lt;script&gt;") == 8
