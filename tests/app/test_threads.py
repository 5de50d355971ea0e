"""Work on another thread may end at any moment in the life of the dialog that began it."""

import threading

from PySide6.QtCore import QObject
from shiboken6 import delete, isValid

from app.core.threads import Postbox, run_errand
from tests.app.driver import wait_until


def test_a_result_comes_back_on_the_thread_of_the_window(qtbot):
    owner, threads = QObject(), []
    run_errand(owner, lambda: None, lambda _: threads.append(threading.current_thread()))
    wait_until(lambda: threads)
    assert threads == [threading.main_thread()]


def test_a_dialog_may_close_while_results_are_being_posted(qtbot):
    def post_until_closed(postbox, begun, owner):
        while isValid(owner):
            postbox.post(lambda: delivered.append("too late"))
            begun.set()

    delivered = []
    for _ in range(300):
        owner, begun = QObject(), threading.Event()
        poster = threading.Thread(target=post_until_closed, args=(Postbox(owner), begun, owner))
        poster.start()
        begun.wait()
        delete(owner)
        poster.join()
    survivor = QObject()
    Postbox(survivor).post(lambda: delivered.append("last"))
    wait_until(lambda: delivered)
    assert delivered == ["last"]
