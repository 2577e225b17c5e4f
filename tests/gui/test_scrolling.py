"""A page that is within a few pixels of needing its scroll bar."""

from PySide6.QtWidgets import QWidget

from genclf_gui.widgets.controls import column, scrolling


class TallerWhenWider(QWidget):
    """As a chart is."""

    resizes = 0

    def resizeEvent(self, event):
        self.resizes += 1
        self.setFixedHeight(self.width() // 3)


def test_a_page_that_fits_only_with_its_scroll_bar_settles_and_loses_the_bar_when_there_is_room(user):
    chart = TallerWhenWider()
    area = scrolling(column(chart, None), "page")
    area.resize(900, 600)
    area.show()
    user.wait()
    needed = area.widget().minimumSizeHint().height()
    for spare in range(3, -9, -1):
        area.resize(900, needed + spare)
        user.wait()
        settled = chart.resizes
        user.wait()
        assert chart.resizes == settled
        assert area.verticalScrollBar().isVisible() == (spare < 0)
        assert area.widget().width() == area.viewport().width()
    area.resize(900, needed + 50)
    user.wait()
    assert not area.verticalScrollBar().isVisible()
    area.close()
