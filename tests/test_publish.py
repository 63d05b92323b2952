"""What `publish` refuses before it builds an aid."""

import pytest

import weighup


@pytest.mark.parametrize("offer", [{"rain": 0.3}, {"rain": "30%"}, ["rain"]])
def test_an_offer_needs_a_list_for_each_parameter(folder, offer):
    with pytest.raises(weighup.InputError, match="a list of values"):
        weighup.publish("picnic", "aid.html", offer=offer)
